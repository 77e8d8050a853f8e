import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { MANIFOLD, PAIR } from '../src/kernel-records.js';
import { sizeOf } from '../src/state/layout.js';

const importersOf = (folders) =>
  readdirSync(new URL('../src', import.meta.url), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name)
    .filter((name) => {
      const folder = new URL(`../src/${name}/`, import.meta.url);
      const text = readdirSync(folder).map((file) => readFileSync(new URL(file, folder), 'utf8'));
      return new RegExp(`from '\\.\\./(${folders})/`).test(text.join());
    });

it('the core imports nothing that is built on it', () => {
  expect(['api', 'hosting', 'characters|grounding|vehicles'].map(importersOf)).toEqual([
    [],
    ['api'],
    ['api', 'characters', 'vehicles'],
  ]);
});

it('the records that the kernel frees are whole vectors, as it clears them', () => {
  expect([sizeOf(PAIR) % 16, sizeOf(MANIFOLD) % 16]).toEqual([0, 0]);
});
