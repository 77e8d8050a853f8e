import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, extname, join } from 'node:path';
import { readInput } from '../load.js';

export interface Resource {
  readonly type: string;
  read(): Uint8Array | string;
}

/** Everything that the server answers, by path. Nothing is ever looked up on disk from a request. */
export type Site = ReadonlyMap<string, Resource>;

export interface ServedFile {
  /** As the page, or the file that refers to it, calls it. */
  readonly name: string;
  readonly path: string;
}

export interface Subject {
  readonly scene?: string | undefined;
  /** The one to open, and then those that it refers to. */
  readonly files: readonly ServedFile[];
  /** The source of a module that exports a `game` and `plugins`. */
  readonly game?: string | undefined;
}

const types: Readonly<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
};

export function createSite({ scene, files, game }: Subject): Site {
  const folder = dirname(createRequire(import.meta.url).resolve('@orrery/studio/index.html'));
  const site = new Map<string, Resource>();
  const add = (path: string, read: Resource['read']): void =>
    void site.set(`/${path}`, { type: types[extname(path)] ?? 'application/octet-stream', read });
  for (const name of readdirSync(folder)) {
    const bytes = readFileSync(join(folder, name));
    add(name, () => bytes);
  }
  site.set('/', site.get('/index.html')!);
  // Read for each request, so that reloading the page shows the file as it is now.
  for (const [index, { path }] of files.entries()) add(`files/${index}`, () => readInput(path));
  if (game !== undefined) add('game.js', () => game);
  const listed = files.map(({ name }, index) => ({ name, url: `files/${index}` }));
  add('launch.json', () => JSON.stringify({ scene, files: listed, game: game && 'game.js' }));
  return site;
}
