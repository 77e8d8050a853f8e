import { ok } from 'node:assert';
import { defineGridTransform } from '@orrery/couplings';
import { definePixelBodies } from '@orrery/couplings/physics-sand';
import { PhysicsContext } from '@orrery/physics';
import { Stack } from '@orrery/runtime';
import { Random, SandCell, SandWorld } from '@orrery/sand';

export const BOUNDS = { x: 0, y: 0, width: 1024, height: 1024 };
const AREA = BOUNDS.width * BOUNDS.height;

/** Pastes `choose`'s material at every cell. It returns an index into `names`, or -1 for none. */
function createFilled(names: string[], choose: (x: number, y: number) => number, workers = 1): SandWorld {
  const world = new SandWorld({ bounds: BOUNDS, workers });
  const cells = new Uint32Array(AREA).map(
    (_, i) => 1 + choose(i % BOUNDS.width, Math.floor(i / BOUNDS.width)),
  );
  const blueprint = { width: BOUNDS.width, height: BOUNDS.height, materials: ['empty', ...names], cells };
  world.paste({ x: 0, y: 0, blueprint });
  return world;
}

/** Sand, water and oil, scattered at random. They fall, land, slide, run and sink through one another. */
export function createDownpour(workers = 1): SandWorld {
  const choose = (x: number, y: number): number =>
    Random.floatAt(1, x, y) < 0.55 ? Random.uint32At(2, x, y) % 3 : -1;
  return createFilled(['sand', 'water', 'oil'], choose, workers);
}

/** The downpour, with 200 blocks of 20 by 20 cells that are thrown and spin in it. */
export function createTumblers(): { stack: Stack; sand: SandWorld } {
  const sand = createDownpour();
  const blueprint = { width: 20, height: 20, materials: ['empty', 'wood'], cells: new Array(400).fill(1) };
  for (let i = 0; i < 200; i++) {
    const signed = (draw: number): number => 2 * Random.floatAt(3, i, draw) - 1;
    const motion = {
      velocity: { x: 60 * signed(0), y: 60 * signed(1) },
      spin: (i & 1 ? 1 : -1) * (3 + signed(2)),
    };
    sand.pieces.create({ x: 40 + 49 * (i % 20), y: 60 + 90 * Math.floor(i / 20), blueprint, ...motion });
  }
  const transform = defineGridTransform({ cellSize: 0.05, axes: ['+x', '-z', '+y'] });
  const physics = { name: 'physics', simulation: new PhysicsContext() };
  return {
    sand,
    stack: new Stack({
      members: [{ name: 'sand', simulation: sand }, definePixelBodies({ transform }), physics],
    }),
  };
}

/** The same materials, in the layers in which they come to rest. */
export function createSettled(): SandWorld {
  const world = createFilled(['sand', 'water', 'oil'], (_, y) =>
    y < 472 ? -1 : Math.floor((1023 - y) / 184),
  );
  for (let tick = 0; tick < 200 && !world.isSettled; tick++) world.tick();
  ok(world.isSettled);
  return world;
}

/** The hard case: the lower half is one mixture, in which every cell takes the branching, sideways rules. */
export function createSlurry(): SandWorld {
  return createFilled(['sand', 'water', 'oil'], (x, y) => (y < 512 ? -1 : Random.uint32At(2, x, y) % 3));
}

/** Cells that are falling or running, as a share of all. */
export function shareMoving(world: SandWorld): number {
  return world.readRegion(BOUNDS).reduce((sum, cell) => sum + Number(SandCell.isMoving(cell)), 0) / AREA;
}
