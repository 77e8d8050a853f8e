import { isOrreryError } from '@orrery/runtime';
import { expect, it } from 'vitest';
import { defineEdit, Random, SandWorld } from '../src/index.js';
import { run, withCode } from './support.js';

const materials = [
  { name: 'sand', kind: 'powder', palette: ['#ccaa66'] },
  { name: 'water', kind: 'liquid', palette: ['#2266cc'] },
] as const;
const drip = defineEdit({
  key: 'drip',
  parse(x) {
    if (x === 1 || x === 2) return x;
    throw new Error('not a tap');
  },
  apply: (x, editor) => void editor.setCell({ x, y: 0, material: 'water' }),
});
const box = { x: 2, y: 2, width: 3, height: 3 };

function createBusyWorld() {
  const reactions = [{ material: 'sand', touching: 'water', becomes: 'water', chance: 0.1, event: 'melt' }];
  const world = new SandWorld({
    materials,
    reactions,
    edits: [drip],
    bounds: { ...box, width: 40, height: 40 },
  });
  world.fillRect({ ...box, material: 'sand' });
  world.addParticle({ x: 20, y: 20, material: 'water' });
  world.createBody({ x: 30, y: 30, width: 2, height: 2, key: 'hero' });
  world.protect({ ...box, key: 'home' });
  world.requestChunks({ ...box, key: 'camera' });
  const edits = {
    drip: 2,
    explode: { x: 3, y: 3, radius: 2, fill: 'water' },
    floodFill: { x: 9, y: 9, reach: 2, material: 'water' },
    paste: { x: 9, y: 9, blueprint: world.copy({ ...box, height: 1 }) },
    throwCells: { ...box, velocity: { x: 1, y: -9 } },
  };
  for (const [key, args] of Object.entries(edits)) world.schedule({ tick: 1, key, args });
  return world;
}

/** Every place in some data that holds a value, with one for each typed array. */
function* placesIn(data, random: Random) {
  const keys = ArrayBuffer.isView(data) ? [Random.int(random, 0, data.length || 1)] : Object.keys(data);
  for (const key of keys) {
    yield [data, key];
    if (typeof data[key] === 'object' && data[key]) yield* placesIn(data[key], random);
  }
}

it('refuses a damaged checkpoint, or can tick it', () => {
  const world = createBusyWorld();
  const good = world.captureCheckpoint();
  const bad = structuredClone(good);
  const outcomes = { refused: 0, ticked: 0 };
  for (const [holder, key] of placesIn([bad.header, bad.blocks], Random.create(1))) {
    const original = holder[key];
    for (const value of [Number.NaN, 1e30, -1, 0.5, 2 ** 31, 'cheese', null]) {
      holder[key] = value;
      const label = `${key} = ${value}`;
      try {
        world.restoreCheckpoint(structuredClone(bad));
      } catch (error) {
        expect(isOrreryError(error), `${label}: ${error}`).toBe(true);
        outcomes.refused++;
        continue;
      }
      expect(() => run(world, 3), label).not.toThrow();
      expect(() => world.restoreCheckpoint(structuredClone(world.captureCheckpoint())), label).not.toThrow();
      outcomes.ticked++;
    }
    holder[key] = original;
  }
  expect(Math.min(outcomes.refused, outcomes.ticked)).toBeGreaterThan(50);
});

it('leaves in place the cells that a scheduled edit has no particles for', () => {
  const world = new SandWorld({ maxChunksPerTick: 0, gravity: 0 });
  const heap = { x: 0, y: 0, width: 1024, height: 1024 };
  const spare = { ...box, x: -20 };
  for (const rect of [heap, spare]) world.fillRect({ ...rect, material: 'sand' });
  const velocity = { x: 0, y: 0 };
  world.schedule({ tick: 0, key: 'throwCells', args: { ...spare, velocity } });
  world.schedule({ tick: 0, key: 'explode', args: { x: -19, y: 3, radius: 3 } });
  world.throwCells({ ...heap, velocity });
  expect(() => world.throwCells({ ...spare, velocity })).toThrow(withCode('limit-exceeded'));
  world.tick();
  expect(world.countMaterials(spare).sand).toBe(9);
});
