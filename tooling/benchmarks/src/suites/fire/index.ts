import { type FireChange, FireField } from '@orrery/fire-core';
import { FireSimulation, probeFire } from '@orrery/fire-gpu';
import { requestNodeDevice } from '@orrery/fire-gpu/node';
import { builtInScenes } from '@orrery/scenes';
import { median, type Row, type Suite } from '../../measure.js';

const SIZE = { x: 256, y: 256, z: 32 };
const CELL_COUNT = SIZE.x * SIZE.y * SIZE.z;
// The fire grows while it is timed, and passes 1% at about the middle round.
const STARTING_CELLS = 0.0085 * CELL_COUNT;

/** The landscape of the scene `wildfire`, with a fire on the ground every 64 cells. */
function scatterFires(): FireField {
  const field = builtInScenes.find(({ name }) => name === 'wildfire')!.createFireField!({ size: SIZE });
  const changes: FireChange[] = [];
  for (let y = 32; y < SIZE.y; y += 64) {
    for (let x = 32; x < SIZE.x; x += 64) {
      let z = 0;
      while (FireField.getCell(field, { x, y, z }).materialClass === 'terrain') z++;
      changes.push({ cell: { x, y, z }, heat: 15 });
    }
  }
  FireField.edit(field, changes);
  return field;
}

/** From publishing one step to having the next one's deltas back and sorted: all the CPU and GPU work of a tick. */
async function timeTick(fire: FireSimulation): Promise<number> {
  const start = performance.now();
  fire.tick();
  await fire.whenReady();
  return performance.now() - start;
}

/** A full tick takes SwiftShader two seconds, so rounds are few. Both sides have run at least two steps before the first. */
async function compare(
  roundCount: number,
  countActive: (fire: FireSimulation) => number,
): Promise<Omit<Row, 'name'>> {
  const device = await requestNodeDevice();
  const { adapter } = await probeFire({ device, size: SIZE });
  const frontier = new FireSimulation({ device, field: scatterFires(), wind: { x: 3, y: 1 } });
  await frontier.whenReady();
  while (countActive(frontier) < STARTING_CELLS) {
    await timeTick(frontier);
    if (frontier.isIdle) throw new Error('The fire went out before it was large enough to measure.');
  }
  const full = new FireSimulation({ device, size: SIZE, dispatch: 'full' });
  full.restoreCheckpoint(frontier.captureCheckpoint());
  await full.whenReady();

  const rounds: { ours: number; baseline: number; changed: number; visited: number }[] = [];
  for (let round = 0; round < roundCount; round++) {
    const [ours, baseline] = [await timeTick(frontier), await timeTick(full)];
    const [changed, visited] = [frontier.lastStep.deltas.count, frontier.stats.frontierCells];
    rounds.push({ ours, baseline, changed, visited });
  }
  if (frontier.computeStateHash() !== full.computeStateHash())
    throw new Error('The two dispatches disagree.');

  const middle = (key: keyof (typeof rounds)[number]): number => median(rounds.map((round) => round[key]));
  const { memory } = frontier.stats;
  const where = `${adapter!.name}, ${adapter!.isSoftware ? 'a software adapter on the CPU, not a GPU' : 'a GPU'}`;
  device.destroy();
  return {
    unit: 'ms a tick',
    ours: middle('ours'),
    baseline: middle('baseline'),
    baselineName: `the full grid (both on ${where})`,
    details: {
      adapter: where,
      'cells changed in a tick, %': (100 * middle('changed')) / CELL_COUNT,
      'cells in the frontier, %': (100 * middle('visited')) / CELL_COUNT,
      'simulation buffers, bytes a cell': memory.simulation / CELL_COUNT,
      'visual textures, bytes a cell': memory.visuals / CELL_COUNT,
      'delta buffer, bytes a cell': memory.deltas / CELL_COUNT,
      'staging buffers, bytes a cell': memory.staging / CELL_COUNT,
    },
  };
}

export const suite: Suite = {
  /** 1% of the cells are in the frontier. */
  frontier: async () => ({ ...(await compare(5, (fire) => fire.stats.frontierCells)), target: 0.1 }),
  /** 1% of the cells change in every tick, which takes a frontier more than twice as large. */
  busy: () => compare(3, (fire) => fire.lastStep.deltas.count),
};
