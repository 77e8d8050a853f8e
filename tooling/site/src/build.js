// Joins the manual, the API reference and the viewer, which have been built, into `.cache/site`.

import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '@orrery/launcher/workspace';
import { build } from 'vitepress';

const site = join(root, '.cache/site');
await build(join(root, 'tooling/site'));
cpSync(join(root, '.cache/reference'), join(site, 'reference'), { recursive: true });
cpSync(join(root, 'apps/studio/dist'), join(site, 'viewer-app'), { recursive: true });
console.log(`The site is in ${site}. To read it, run "npm run docs -- --serve".`);
