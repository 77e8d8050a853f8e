import {
  type ExposureComponent,
  exposureComponent,
  type FireTargetComponent,
  fireTargetComponent,
} from '@orrery/couplings/ecs-fire';
import { type BodyField, bodyField } from '@orrery/couplings/ecs-physics';
import { type Context, defineRegistry, type Field, field, type Registry, type Tag, tag } from '@orrery/ecs';
import { type Int3, Quat, Random, type Vec3 } from '@orrery/maths';
import type { BodyOptions, PhysicsContext } from '@orrery/physics';
import { duneHeightAt } from './dunes.js';

/**
 * A deck plan with its furniture: `t` timber, `T` timber that is alight, `H` timber that holds the hull beside it,
 * `b` a bunk, which burns slowly, `B` one that is alight, `c` a crate, `C` two, `o` a ball and `p` a person.
 */
const DRAWING = `\
####################
#bbbbbB#...TttttttH#
#b.....#..........H#
#b..p......c..C....#
#b......o...C...c..#
#b........C...o....#
#b...p.#....c...C..#
#bbbbbb#.p.c..o..c.#
####################`;

export const OUTPOST_PLAN: string = /* @__PURE__ */ DRAWING.replace(/[^#\n]/g, '.');
export const OUTPOST_SIZE: Int3 = { x: 20, y: 9, z: 3 };
/** The voxels of the hull that give way. */
export const WEAK_HULL: { readonly min: Int3; readonly max: Int3 } = {
  min: { x: 19, y: 3, z: 0 },
  max: { x: 19, y: 5, z: 0 },
};

export const FURNITURE: readonly (readonly [symbols: string, specId: 'timber' | 'bunk'])[] = [
  ['tT', 'timber'],
  ['H', 'timber'],
  ['bB', 'bunk'],
];

/** Metres. The viewer draws a flat deck's air about this deep. */
const FLOOR_LEVEL = 0.12;

export type OutpostRegistry = Registry<{
  readonly body: BodyField;
  readonly position: Field<Vec3, 'plain'>;
  readonly flammable: FireTargetComponent;
  readonly exposure: ExposureComponent;
  readonly holdsHull: Tag;
}>;

export function defineOutpostRegistry(): OutpostRegistry {
  return defineRegistry({
    body: bodyField(),
    position: field('vec3'),
    flammable: fireTargetComponent(),
    exposure: exposureComponent(),
    holdsHull: tag(),
  });
}

export function findCells(symbols: string): Int3[] {
  return DRAWING.split('\n').flatMap((row, y) =>
    [...row].flatMap((symbol, x) => (symbols.includes(symbol) ? [{ x, y, z: 0 }] : [])),
  );
}

const cube = (side: number) => ({ type: 'cuboid', size: { x: side, y: side, z: side } }) as const;

function buildPlatform(physics: PhysicsContext): void {
  const { x: width, y: depth } = OUTPOST_SIZE;
  physics.createCollider({
    shape: { type: 'cuboid', size: { x: width - 0.1, y: 0.5, z: depth - 0.1 } },
    position: { x: width / 2, y: FLOOR_LEVEL - 0.25, z: depth / 2 },
  });
  for (const x of [1, width / 2, width - 1]) {
    for (const z of [1, depth - 1]) {
      physics.createCollider({
        shape: { type: 'cylinder', radius: 0.35, height: 5.5 },
        position: { x, y: -3, z },
      });
    }
  }
}

/** Everything that stands in the outpost is an entity that owns its body. */
export function furnishOutpost(ecs: Context<OutpostRegistry>, physics: PhysicsContext, seed: number): void {
  const random = Random.create(seed);
  const over = ({ x, y }: Int3, height: number): Vec3 => ({
    x: x + 0.5,
    y: FLOOR_LEVEL + height,
    z: y + 0.5,
  });
  const add = (options: BodyOptions) => ecs.createEntity({ body: physics.createBody(options).id });
  const { flammable, exposure, holdsHull } = ecs.registry;
  buildPlatform(physics);
  for (const [symbols, specId] of FURNITURE) {
    for (const origin of findCells(symbols)) {
      const entity = add({ shape: cube(0.8), position: over(origin, 0.4), motionType: 'static' });
      ecs.set(entity, flammable, { specId, origin });
      ecs.set(entity, holdsHull, symbols === 'H');
    }
  }
  for (const [layer, symbols] of ['cC', 'C'].entries()) {
    for (const cell of findCells(symbols)) {
      const rotation = Quat.fromAxisAngle({ x: 0, y: 1, z: 0 }, Random.float(random, 0, 1.5));
      const position = over(cell, 0.35 + 0.7 * layer);
      add({ shape: cube(0.7), position, rotation, mass: 20, material: { friction: 0.3 } });
    }
  }
  for (const cell of findCells('o')) {
    add({ shape: { type: 'sphere', radius: 0.4 }, position: over(cell, 0.4), mass: 20, angularDamping: 4 });
  }
  // Rocks on the crest where the cargo comes down.
  for (const [x, z] of [
    [33.5, 1],
    [34, 4.5],
    [33.5, 8],
  ] as const) {
    add({ shape: cube(0.9), position: { x, y: duneHeightAt(x) + 0.6, z }, mass: 120 });
  }
  for (const cell of findCells('p')) {
    const shape = { type: 'capsule', radius: 0.28, height: 1.7 } as const;
    ecs.add(add({ shape, position: over(cell, 0.85), mass: 70, frozenAxes: ['rotation'] }), exposure);
  }
}
