import { copyFile, rm, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';

// A game's module imports these from the page. With second copies, its hooks and signals would not work.
const SHARED = [
  '@orrery/toolkit/view',
  '@preact/signals',
  'preact',
  'preact/hooks',
  'preact/jsx-runtime',
  'three',
];
const nameOf = (specifier) => `shared-${specifier.replace('@', '').replaceAll('/', '-')}`;

await rm('dist', { recursive: true, force: true });
await build({
  entryPoints: [
    'src/main.ts',
    'src/page.css',
    ...SHARED.map((specifier) => ({ in: specifier, out: nameOf(specifier) })),
  ],
  outdir: 'dist',
  entryNames: '[name]',
  bundle: true,
  splitting: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
  logLevel: 'warning',
});
for (const file of ['index.html', 'icon.svg', 'launch.json']) await copyFile(`src/${file}`, `dist/${file}`);
await writeFile(
  'dist/shared.json',
  JSON.stringify(Object.fromEntries(SHARED.map((specifier) => [specifier, `./${nameOf(specifier)}.js`]))),
);
