// Draws the gallery's pictures of the named scenes, or of those that have none. Build the package first.

import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runInChromium } from '@orrery/chromium';

const folder = new URL('../thumbnails/', import.meta.url);
mkdirSync(folder, { recursive: true });
const wanted = process.argv.slice(2);
const drawn = readdirSync(folder).map((file) => basename(file, '.webp'));
const page = fileURLToPath(new URL('thumbnail-page.js', import.meta.url));
for (const [name, url] of await runInChromium(page, { wanted, drawn })) {
  writeFileSync(new URL(`${name}.webp`, folder), Buffer.from(url.slice(url.indexOf(',') + 1), 'base64'));
  console.log(name);
}
