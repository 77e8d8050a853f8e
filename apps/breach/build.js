import { build } from 'esbuild';

const common = { bundle: true, format: 'esm', target: 'es2022', logLevel: 'warning' };

await build({
  ...common,
  entryPoints: ['main.ts', 'style.css', 'index.html'].map((name) => `src/page/${name}`),
  loader: { '.html': 'copy' },
  outdir: 'dist/page',
  minify: true,
});
await build({
  ...common,
  entryPoints: ['src/server/serve.ts'],
  outdir: 'dist',
  platform: 'node',
  packages: 'external',
});
