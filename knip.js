import { join, relative } from 'node:path';
import { packageFolders, readJson, root } from './tooling/launcher/workspace.js';

// Finds unused files, exports and dependencies. Manifests name built files, so their sources are worked out here.

/** What is bundled or started by path, which no import shows. */
const started = {
  'apps/breach': ['build.js', 'src/page/main.ts', 'src/server/serve.ts'],
  'apps/studio': ['src/main.ts'],
  'packages/physics': ['src/kernel-records.ts'],
  'packages/viewer': ['src/worker/main.ts', 'scripts/*.js', 'test/*-page.ts'],
  'tooling/api': ['src/main.js'],
  'tooling/benchmarks': ['src/main.ts', 'src/suites/lockstep/*-process.ts', 'src/suites/viewer/page.ts'],
  'tooling/checks': ['src/main.js'],
  'tooling/engines': ['src/{check,print,shell-gaps,update}.js'],
  'tooling/examples': ['src/heat-plate/view.ts'],
  'tooling/integration': ['test/lockstep/{node-player,player}.js'],
  'tooling/launcher': ['total-tests.js'],
  'tooling/release': ['src/{set-up,update-sizes,verdaccio,version}.js'],
  'tooling/site': ['src/build.js', '.vitepress/config.js', '.vitepress/theme/index.js'],
};

/** Dependencies that are reached by path, by generated code or only by the manual's samples. */
const usedUnseen = {
  '.': ['@biomejs/biome', 'knip'],
  'apps/cli': ['@orrery/studio', 'preact', /^@orrery\/(physics|three|view)$/],
  'apps/studio': ['@orrery/toolkit', /preact/, 'three'],
  // Colyseus's code and declarations need these, and leave them to whoever installs it.
  'packages/colyseus': ['@colyseus/schema', '@types/debug', '@types/express', 'express'],
  'packages/viewer': [/-tools$/],
  'tooling/integration': [/^@orrery\//, /react/],
  'tooling/cluster': ['@orrery/cli'],
  'tooling/release': ['typescript-5'],
};

const workspaces = { '.': { ignoreDependencies: usedUnseen['.'] } };
for (const folder of packageFolders()) {
  const { exports = {}, imports = {}, bin = {} } = readJson(join(folder, 'package.json'));
  const key = relative(root, folder).replaceAll('\\', '/');
  const offered = JSON.stringify([exports, imports, bin]).matchAll(/"\.\/dist\/([^"]+)\.js"/g);
  const sources = [...offered].map(([, name]) => `src/${name}.{ts,tsx}`);
  workspaces[key] = {
    entry: [...sources, ...(started[key] ?? []), 'test/**/*.test.{js,ts,tsx}', 'kernel/index.ts'],
    ignoreDependencies: usedUnseen[key] ?? [],
  };
}

export default {
  workspaces,
  // A project of its own, which `test:release` compiles and plays.
  ignore: ['apps/cli/template/**'],
  // Named only by tsconfig.json.
  ignoreDependencies: ['@orrery/tsconfig', '@webgpu/types'],
  // Declaration files must be able to name a type that an exported function uses.
  ignoreExportsUsedInFile: { interface: true, type: true },
};
