import { AtmosWorld, airMoles, realGases } from '@orrery/api';
import { PhysicsContext } from '@orrery/physics';
import { Stack } from '@orrery/runtime';
import { defineWalls, defineWindDrag } from '../src/atmos-physics.js';
import { defineGridTransform } from '../src/index.js';

/** A sealed room from 1 to 10 on each axis, inside walls, in space. There is no gravity. */
export function createCabin({
  dimension = '2d',
  transform = defineGridTransform(),
  wind = {},
  walls = {},
  voxelVolume = 1,
} = {}) {
  const flat = dimension === '2d';
  const atmos = new AtmosWorld({ config: { gases: realGases, voxelVolume } });
  const deck = atmos.createSimulation({ flat, chunkSize: { x: 7, y: 7, z: flat ? 1 : 7 } });
  const corner = (n) => ({ x: n, y: n, z: flat ? 0 : n });
  for (let i = 0; i < (flat ? 4 : 8); i++) deck.createChunk({ x: i & 1, y: (i >> 1) & 1, z: i >> 2 });
  deck.editBox({ min: corner(0), max: corner(13), classification: 'void' });
  deck.editBox({ min: corner(0), max: corner(11), classification: 'solid' });
  deck.editBox({ min: corner(1), max: corner(10), classification: 'open', gases: airMoles() });
  const physics = new PhysicsContext({
    environment: { gravity: { x: 0, y: 0, z: 0 }, gravity2D: { x: 0, y: 0 } },
  });
  const stack = new Stack({
    members: [
      { name: 'atmos', simulation: atmos },
      defineWalls({ transform, dimension, min: corner(0), max: corner(13), ...walls }),
      ...(wind ? [defineWindDrag({ transform, ...wind })] : []),
      { name: 'physics', simulation: physics },
    ],
  });
  const addCrate = (cell, options = {}) =>
    flat
      ? physics.createBody2D({
          shape: { type: 'box', size: { x: 0.5, y: 0.5 } },
          position: transform.centerOf2D(cell),
          mass: 10,
          ...options,
        })
      : physics.createBody({
          shape: { type: 'cuboid', size: { x: 0.5, y: 0.5, z: 0.5 } },
          position: transform.centerOf(cell),
          mass: 10,
          ...options,
        });
  const cellOf = (body) => (flat ? transform.cellAt2D(body.position) : transform.cellAt(body.position));
  const run = (ticks) => {
    for (let tick = 0; tick < ticks; tick++) stack.tick();
  };
  return { stack, deck, physics, addCrate, cellOf, run };
}
