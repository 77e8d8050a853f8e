import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { expect, it } from 'vitest';
import { createProject } from './orrery.js';

const scene = JSON.stringify({
  members: [{ kind: 'sand', bounds: { x: 0, y: 0, width: 12, height: 8 } }],
  setup: [{ op: 'fillSandRect', x: 0, y: 0, width: 12, height: 2, material: 'water' }],
  ticks: 60,
});

it('reports sand, and draws it into a PNG', () => {
  const { json, folder } = createProject({ 'pool.json': scene });
  expect(json('run pool.json --png pool.png').sand).toMatchObject({ counts: { water: 24 }, particles: 0 });
  const { width, height, data } = decode(readFileSync(join(folder, 'pool.png')));
  const [red, , blue] = data.subarray(-4);
  expect([width, height, blue > 2 * red]).toEqual([96, 64, true]);
});

it('watches sand in symbols or in colour', () => {
  const { orrery } = createProject({ 'pool.json': scene });
  expect(orrery('run pool.json --watch').stdout).toMatch(/^\n\n\n~{12}\n.*~ liquid[\s\S]*cells +24 water/);
  expect(orrery('run pool.json --watch', { FORCE_COLOR: '3' }).stdout.match(/▀/g)).toHaveLength(48);
});
