// Draws the gallery's pictures of the named scenes, or of those that have none, into their plug-ins' packages.
// Build the package first, and again afterwards.

import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { runInChromium } from '@orrery/chromium';
import { standardPlugins } from '@orrery/scenes';

const page = fileURLToPath(new URL('thumbnail-page.js', import.meta.url));
const named = process.argv.slice(2);
for (const { name: plugin, scenes } of standardPlugins.filter(({ scenes }) => scenes)) {
  const file = new URL(`../../${plugin}-tools/thumbnails.json`, import.meta.url);
  const pictures = JSON.parse(readFileSync(file, 'utf8'));
  const wanted = scenes
    .map(({ name }) => name)
    .filter((name) => (named.length > 0 ? named.includes(name) : !pictures[name]));
  if (wanted.length === 0) continue;
  Object.assign(pictures, Object.fromEntries(await runInChromium(page, wanted)));
  writeFileSync(file, `${JSON.stringify(pictures, undefined, 2)}\n`);
  console.log(wanted.join('\n'));
}
