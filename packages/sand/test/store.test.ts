import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { SandWorld } from '../src/index.js';
import { withCode } from './support.js';

function createFolderStore() {
  const folder = mkdtempSync(join(tmpdir(), 'sand-store-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const store = {
    get: (key: string) => readFileSync(join(folder, key)),
    set: (key: string, bytes: Uint8Array) => writeFileSync(join(folder, key), bytes),
    delete: (key: string) => rmSync(join(folder, key)),
  };
  return { store, keys: () => readdirSync(folder).sort() };
}

function build(world: SandWorld, x: number) {
  world.setCell({ x, y: 5, material: 'wood' });
  world.unloadChunks();
}

it('refuses the chunks of an earlier run, and leaves them and other files as they are', () => {
  const { store, keys } = createFolderStore();
  store.set('notes.txt', new Uint8Array(1));
  build(new SandWorld({ unloading: { store } }), 5);
  const bytes = store.get('chunk 0,0');
  expect(() => new SandWorld({ unloading: { store: { ...store, keys } } })).toThrow(withCode('store-in-use'));

  const world = new SandWorld({ unloading: { store } });
  expect(() => world.getCell(5, 5)).toThrow(withCode('store-in-use'));
  expect(() => build(world, 5)).toThrow('"chunk 0,0"');
  build(world, 1000);
  expect(keys()).toEqual(['chunk 0,0', 'chunk 15,0', 'notes.txt']);
  world.dispose();
  expect([keys(), store.get('chunk 0,0')]).toEqual([['chunk 0,0', 'notes.txt'], bytes]);
});

it("does not write over another world's chunk", () => {
  const store = new Map<string, Uint8Array>();
  const [first, second] = [0, 1].map(() => new SandWorld({ unloading: { store } }));
  second.setCell({ x: 5, y: 5, material: 'ice' });
  build(first, 5);
  expect(() => second.unloadChunks()).toThrow(withCode('store-in-use'));
  expect([first, second].map((world) => world.materialAt(5, 5).name)).toEqual(['wood', 'ice']);
});

it('writes over what its own failed write left', () => {
  const store = new Map<string, Uint8Array>();
  const world = new SandWorld({ unloading: { store } });
  store.set = (key, bytes) => {
    Map.prototype.set.call(store, key, bytes.slice(0, 3));
    throw new Error('disk full');
  };
  expect(() => build(world, 5)).toThrow('disk full');
  store.set = Map.prototype.set;
  world.unloadChunks();
  expect(world.materialAt(5, 5).name).toBe('wood');
});
