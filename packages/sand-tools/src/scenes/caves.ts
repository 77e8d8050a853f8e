import { defineMember, defineSystem } from '@orrery/runtime';
import { SandWorld, standardReactions } from '@orrery/sand';
import type { Scene } from '@orrery/toolkit';
import { caveBiomeAt, caveMaterials, chamberAt, createCavePasses } from './cave-world.js';

const sand = defineMember<SandWorld>('sand');
/** Cells/s. */
const PACE = 36;

/** Walks every body to and fro. */
const rambler = defineSystem({
  key: 'rambler',
  version: 1,
  state: {},
  tick(_, { get }) {
    for (const body of get(sand).bodies) {
      if (Math.abs(body.x) > 200) body.walk(-Math.sign(body.x) * PACE);
      else if (body.wallSide !== 0) body.walk(-body.wallSide * PACE);
    }
  },
});

/** Charges that blast a shaft from the first lake down to the lava under it. */
function layCharges(world: SandWorld): void {
  const [lake, lava] = [chamberAt(world.seed, 0, 0), chamberAt(world.seed, 0, 1)];
  for (let step = 0; step < 7; step++) {
    const along = step / 6;
    const x = Math.round(lava.x + (lake.x - lava.x) * along);
    const y = Math.round(lava.y - 26 + (lake.y - lava.y + 48) * along);
    world.schedule({ tick: 40 + 20 * step, key: 'explode', args: { x, y, radius: 7, fill: 'fire' } });
  }
  const oil = chamberAt(world.seed, -2, 0);
  world.schedule({ tick: 120, key: 'fillCircle', args: { ...oil, radius: 2, material: 'burning-oil' } });
}

export const caves: Scene = {
  name: 'caves',
  description: 'Endless generated hills and caves, where charges drain a lake into lava and bodies walk.',
  ticks: 600,
  options: ['workers'],
  createMembers({ seed, workers }) {
    const world = new SandWorld({
      seed,
      workers,
      materials: caveMaterials,
      reactions: standardReactions,
      passes: createCavePasses(),
      biomeAt: caveBiomeAt,
      maxChunksPerTick: 256,
    });
    world.requestChunks({ key: 'view', x: -320, y: -64, width: 544, height: 304 });
    const vault = chamberAt(world.seed, -1, 0);
    world.createBody({ x: vault.x, y: vault.y + 6, width: 6, height: 12, walkSpeed: PACE });
    let ground = -64;
    while (world.materialAt(0, ground, 'background').name !== 'soil') ground++;
    world.createBody({ x: 0, y: ground - 22, width: 6, height: 12, walkSpeed: PACE });
    layCharges(world);
    return [sand.use(world), rambler];
  },
};
