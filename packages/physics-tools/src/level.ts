import type { Level } from '@orrery/levels';
import { Int3 } from '@orrery/maths';
import type { PhysicsContext } from '@orrery/physics';
import { type Mapping, mapLevel, refuse, type Scene, type Vocabulary } from '@orrery/toolkit';
import { bodyScene } from './scenes/body-scene.js';

type Role = 'empty' | 'solid' | 'crate';

const [SOLID, CRATE] = [2, 3];
const MAX_CRATES = 20_000;
/** Of a cell's side, so that crates in a row start apart. */
const CRATE_SIDE = 0.95;

const SOLID_WORDS =
  'solid wall door collision collider collide collidable block blocked obstacle hull window';

// Tiled maps are taken as seen from the side, so the ground is something to stand on.
const sideView: Vocabulary<Role> = {
  words: {
    empty: 'empty void space air sky cloud media background foreground decoration decor water',
    solid: `${SOLID_WORDS} ground floor platform terrain`,
    crate: 'crate barrel',
  },
  overlay: (lower, upper) => Math.max(lower, upper),
  guess: ({ isBackdrop }, named) => (isBackdrop || named.has('solid') ? 'empty' : 'solid'),
};

const vocabularies: Readonly<Record<Level['format'], Vocabulary<Role>>> = {
  tiled: sideView,
  vox: { ...sideView, guess: () => 'solid' },
  'deck-plan': { ...sideView, words: { empty: 'void floor', solid: SOLID_WORDS, crate: 'crate' } },
};

/** Returns what builds the level in a context, and gives the id of its grid's collider. A cell is a metre wide. */
export function preparePhysicsLevel(level: Level, mapping: Mapping): (physics: PhysicsContext) => number {
  const roles = mapLevel(level, mapping, vocabularies[level.format]);
  const isPlanar = level.format !== 'vox';
  const { x: width, y: length, z: height } = level.size;
  // Physics has y up. Rows of a flat level run down, and voxels have z up.
  const size = isPlanar ? level.size : { x: width, y: height, z: length };
  const turn = ({ x, y, z }: Int3): Int3 =>
    isPlanar ? { x, y: length - 1 - y, z } : { x, y: z, z: length - 1 - y };
  const cells = new Uint8Array(roles.length);
  const crates: Int3[] = [];
  roles.forEach((role, at) => {
    if (role === SOLID) cells[Int3.toIndex(turn(Int3.fromIndex(at, level.size)), size)] = 1;
    if (role === CRATE && crates.push(turn(Int3.fromIndex(at, level.size))) > MAX_CRATES) {
      const problem = `the level has more than ${MAX_CRATES} crates, which is the limit. Map some to "solid"`;
      refuse(problem, 'limit-exceeded');
    }
  });

  function buildPlanar(physics: PhysicsContext): number {
    // A deck plan is seen from above.
    if (level.format === 'deck-plan') physics.applyEnvironment({ gravity2D: { x: 0, y: 0 } });
    const { shape } = physics.gridWorld.createTileGrid({ size: { x: size.x, y: size.y }, cells });
    const { id } = physics.createCollider2D({ shape });
    const crate = { type: 'box', size: { x: CRATE_SIDE, y: CRATE_SIDE } } as const;
    for (const { x, y } of crates)
      physics.createBody2D({ shape: crate, position: { x: x + 0.5, y: y + 0.5 } });
    return id;
  }

  function buildVolume(physics: PhysicsContext): number {
    const { id } = physics.createCollider({
      shape: physics.gridWorld.createVoxelGrid({ size, cells }).shape,
    });
    const crate = { type: 'cuboid', size: { x: CRATE_SIDE, y: CRATE_SIDE, z: CRATE_SIDE } } as const;
    for (const { x, y, z } of crates)
      physics.createBody({ shape: crate, position: { x: x + 0.5, y: y + 0.5, z: z + 0.5 } });
    return id;
  }

  return isPlanar ? buildPlanar : buildVolume;
}

export function createPhysicsLevel(name: string, level: Level, mapping: Mapping): Scene {
  const { x, y, z } = level.size;
  return bodyScene(
    name,
    `A level of ${x} by ${y} by ${z} cells, as a physics grid.`,
    preparePhysicsLevel(level, mapping),
  );
}
