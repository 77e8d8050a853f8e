// The layout of a checkpoint, at state version 2.
//
// | Block       | Holds                                                          |
// | awake       | The awake chunks in reading order, with their dirty rows       |
// | blasts      | The latest explosions, for couplings that push bodies          |
// | bodies      | A column for each property of a body, the id table, and keys    |
// | chunk x,y   | A changed chunk's `cells`, and perhaps `background` and `heat` |
// | config      | The configuration, and the generation passes by name           |
// | cuts        | The chunks that wait to be searched for loose pieces           |
// | particles   | A column for each property of a particle                        |
// | piece id    | A piece's pose and cells                                       |
// | pieces      | The last piece's id, and whether cuts are kept track of        |
// | pools       | The chunks whose liquids wait to be levelled                   |
// | region id   | A protected region's blueprint                                 |
import type { Random } from '@orrery/maths';
import type { Data } from '@orrery/runtime';
import type { BlockContents, IdPool, SavedIds } from '@orrery/runtime/engine';
import type { BodyState } from '../bodies/body-state.js';
import type { Config } from '../config.js';
import type { ScheduledEdit } from '../edits/edits.js';
import type { RegionState } from '../edits/protection.js';
import type { SandPass } from '../generation/passes.js';
import type { SandRequest } from '../stepping/schedule.js';
import type { Grid } from '../storage/grid.js';

export interface Header {
  readonly wind: number;
  readonly maxChunksPerTick: number | null;
  readonly random: Random;
  readonly requests: readonly SandRequest[];
  readonly scheduled: readonly ScheduledEdit[];
  readonly regions: readonly RegionState[];
  readonly regionIds: SavedIds;
}

export const BODY_NUMBERS = [
  'id',
  'identity',
  'x',
  'y',
  'width',
  'height',
  'velocityX',
  'velocityY',
  'walkSpeed',
  'acceleration',
  'stepHeight',
  'gravityScale',
  'wallSide',
  'stepOffset',
] as const;
export const BODY_FLAGS = ['dropsThrough', 'isOnFloor', 'isOnCeiling', 'isInLiquid', 'isSleeping'] as const;

function describePasses(
  passes: readonly Pick<SandPass, 'key' | 'version'>[],
): Pick<SandPass, 'key' | 'version'>[] {
  return passes.map(({ key, version }) => ({ key, version }));
}

export function saveConfig(config: Config, passes: readonly SandPass[]): BlockContents {
  return { header: { ...config.toData(), passes: describePasses(passes) } as unknown as Data, fields: {} };
}

export function saveAwake(grid: Grid): BlockContents | undefined {
  if (grid.awake.length === 0) return undefined;
  const awake = grid.awake.toSorted((a, b) => a.y - b.y || a.x - b.x);
  const { length } = awake;
  const fields = {
    x: new Int32Array(length),
    y: new Int32Array(length),
    upperRows: new Int32Array(length),
    lowerRows: new Int32Array(length),
    waitingSince: new Float64Array(length),
  };
  for (const [i, chunk] of awake.entries()) {
    fields.x[i] = chunk.x;
    fields.y[i] = chunk.y;
    fields.upperRows[i] = chunk.upperRows;
    fields.lowerRows[i] = chunk.lowerRows;
    fields.waitingSince[i] = chunk.waitingSince;
  }
  return { fields };
}

export function saveBodies(bodies: ReadonlyMap<number, BodyState>, ids: IdPool): BlockContents | undefined {
  if (ids.slotCount === 0) return undefined;
  const list = [...bodies.values()];
  return {
    header: { keys: Object.fromEntries(list.flatMap(({ id, key }) => (key ? [[id, key]] : []))) },
    fields: {
      ...ids.save(),
      ...Object.fromEntries(BODY_NUMBERS.map((key) => [key, Float64Array.from(list, (body) => body[key])])),
      ...Object.fromEntries(
        BODY_FLAGS.map((key) => [key, Uint8Array.from(list, (body) => Number(body[key]))]),
      ),
    },
  };
}
