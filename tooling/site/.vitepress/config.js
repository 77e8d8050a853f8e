import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { root } from '@orrery/launcher/workspace';
import { defineConfig } from 'vitepress';
import { sidebarOf } from '../src/contents.js';
import { embedScenes, fitLinks } from '../src/markdown.js';

const base = process.env.ORRERY_SITE_BASE ?? '/';
const vue = dirname(fileURLToPath(import.meta.resolve('vue/package.json')));

export default defineConfig({
  title: 'Orrery',
  description: 'Simulated worlds for games that give the same bits on every machine.',
  base,
  srcDir: join(root, 'docs'),
  outDir: join(root, '.cache/site'),
  cacheDir: join(root, '.cache/site-cache'),
  rewrites: (page) => page.replace(/README\.md$/, 'index.md'),
  head: [['link', { rel: 'icon', href: `${base}viewer-app/icon.svg` }]],
  markdown: { html: false, config: (markdown) => markdown.use(embedScenes).use(fitLinks) },
  // The pages lie outside this package, where Vue cannot be found.
  vite: { resolve: { alias: { vue } }, build: { chunkSizeWarningLimit: 2000 } },
  themeConfig: {
    search: { provider: 'local' },
    outline: [2, 3],
    nav: [
      { text: 'API reference', link: '/reference/index.html', target: '_self' },
      { text: 'Viewer', link: '/viewer-app/index.html', target: '_self' },
    ],
    sidebar: sidebarOf(readFileSync(join(root, 'docs/README.md'), 'utf8')),
  },
});
