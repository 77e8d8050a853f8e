import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { workspaceRoot } from '@orrery/vitest';
import { beforeAll, expect, it } from 'vitest';

// Every ```ts block in the manual is type-checked and run. The blocks of one page form one program, and a
// line that ends in `// => text` must print that text.

const list = (folder) => readdirSync(join(workspaceRoot, folder), { recursive: folder === 'docs' });
const inFolder = (folder, suffix = '') => list(folder).map((name) => `${folder}/${name}${suffix}`);
const pages = [
  ...list('.').filter((name) => name.endsWith('.md')),
  ...inFolder('docs').filter((name) => name.endsWith('.md')),
  ...inFolder('packages', '/README.md'),
];
const samples = pages
  .map((page) => {
    const text = readFileSync(join(workspaceRoot, page), 'utf8');
    const code = [...text.matchAll(/^```ts\n(.*?)^```$/gms)].map((match) => match[1]).join('\n');
    return { page, code, name: page.replace(/\W/g, '-') };
  })
  .filter(({ code }) => code !== '');

const folder = join(workspaceRoot, 'tooling/integration/.cache/samples');
let compiler;

beforeAll(() => {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const { name, code } of samples) writeFileSync(join(folder, `${name}.ts`), code);
  const compilerOptions = { types: ['node'], noEmit: false };
  writeFileSync(
    join(folder, 'tsconfig.json'),
    JSON.stringify({ extends: '@orrery/tsconfig/base.json', compilerOptions }),
  );
  const typecheck = createRequire(import.meta.url).resolve('@orrery/build/src/typecheck.js');
  compiler = spawnSync(process.execPath, [typecheck], { cwd: folder, encoding: 'utf8' });
});

it('the samples compile', () => {
  expect(compiler).toMatchObject({ stdout: '', status: 0 });
});

it.each(samples)('the samples of $page run and print what they say', ({ name, code }) => {
  const printed = execFileSync(process.execPath, [`${name}.js`], {
    cwd: folder,
    encoding: 'utf8',
    env: { ...process.env, FORCE_COLOR: '0' },
  });
  const promised = [...code.matchAll(/\/\/ => (.*)$/gm)].map((match) => match[1]);
  expect(printed.split('\n').filter(Boolean)).toEqual(promised);
});
