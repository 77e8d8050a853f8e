import type { Block, Data } from '@orrery/runtime';
import { type BlockSlot, badCheckpoint, frozenCopy, isRecord } from '@orrery/runtime/engine';
import { HELD, MATERIAL_MASK } from '../cells/bits.js';
import { clampTo, contains, type SandPoint, type SandRect, WHOLE_WORLD } from '../cells/rect.js';
import type { SandCircle } from '../edits/shapes.js';
import type { Grid } from '../storage/grid.js';
import { castRay } from './cover.js';

/** An explosion that has happened. */
export interface SandBlast extends SandCircle {
  /** Counts a world's explosions from 1. */
  readonly serial: number;
  /** The world's `tickCount` then. */
  readonly tick: number;
  /** Cells/s. */
  readonly speed: number;
}

const MAX_KEPT = 64;
/** A blast pushes up to this many radii away. */
const PUSH_REACH = 2;

function isBlast(blast: SandBlast): boolean {
  return (
    isRecord(blast as unknown) &&
    [blast.serial, blast.tick, blast.x, blast.y].every(Number.isSafeInteger) &&
    contains(
      { ...WHOLE_WORLD, width: WHOLE_WORLD.width + 1, height: WHOLE_WORLD.height + 1 },
      blast.x,
      blast.y,
    ) &&
    [blast.radius, blast.speed].every((size) => typeof size === 'number' && size >= 0 && size <= 2048)
  );
}

/** The latest explosions, and how they push. */
export class Blasts {
  /** Oldest first. It is replaced and never changed. */
  latest: readonly SandBlast[] = Object.freeze([]);
  readonly #grid: Grid;
  readonly #slot: BlockSlot;

  constructor(grid: Grid) {
    this.#grid = grid;
    this.#slot = grid.cache.add('blasts', () =>
      this.latest.length > 0 ? { header: this.latest as unknown as Data, fields: {} } : undefined,
    );
  }

  add(explosion: Omit<SandBlast, 'serial' | 'tick'>): SandBlast {
    const serial = (this.latest.at(-1)?.serial ?? 0) + 1;
    const blast = Object.freeze({ ...explosion, serial, tick: this.#grid.tickCount });
    this.latest = Object.freeze([...this.latest.slice(1 - MAX_KEPT), blast]);
    this.#slot.markChanged();
    return blast;
  }

  /** The velocity that a blast gives a box, in cells/s. Undefined out of its reach, or behind what is left standing. */
  pushOn(blast: SandBlast, { x, y, width, height }: SandRect): SandPoint | undefined {
    const nearest = clampTo({ x, y, width, height }, blast.x, blast.y);
    const [gapX, gapY] = [nearest.x - blast.x, nearest.y - blast.y];
    const share = 1 - Math.sqrt(gapX * gapX + gapY * gapY) / (PUSH_REACH * blast.radius + 1);
    if (share <= 0) return undefined;
    const { materials } = this.#grid.config.catalog;
    const isClear = (column: number, row: number): boolean => {
      const cell = this.#grid.cellAt(column, row);
      return materials[cell & MATERIAL_MASK]!.kind !== 'solid' || (cell & HELD) !== 0;
    };
    const middle = { x: Math.floor(x + width / 2), y: Math.floor(y + height / 2) };
    if (!castRay(blast, nearest, isClear) && !castRay(blast, middle, isClear)) return undefined;
    const [dx, dy] = [x + width / 2 - blast.x - 0.5, y + height / 2 - blast.y - 0.5];
    const distance = Math.sqrt(dx * dx + dy * dy);
    const speed = share * blast.speed;
    return distance === 0 ? { x: 0, y: -speed } : { x: (speed * dx) / distance, y: (speed * dy) / distance };
  }

  /** Checks a checkpoint's block, and returns what restores it. */
  planRestore(block: Block | undefined): () => void {
    if (this.#slot.holds(block)) return () => {};
    const list = (block ? block.header : []) as unknown as SandBlast[];
    if (!Array.isArray(list) || list.length > MAX_KEPT || !list.every(isBlast))
      throw badCheckpoint('its blasts are not a list of explosions');
    const latest = frozenCopy('restoreCheckpoint', 'blasts', list);
    return () => {
      this.latest = latest;
      this.#slot.adopt(block);
    };
  }
}
