// Reads the parts of a checkpoint, and refuses any that no world could have captured.

import type { Block } from '@orrery/runtime';
import {
  badCheckpoint,
  frozenCopy,
  IdPool,
  invalidArgument,
  isRecord,
  requireArray,
  requireBoolean,
  requireField,
  requireInteger,
  requireName,
  requireNumber,
  restating,
  show,
} from '@orrery/runtime/engine';
import { type BodyState, changeBody, type SandBodyId } from '../bodies/body-state.js';
import {
  BOUNDARY,
  CHUNK_CELLS,
  CHUNK_SIZE,
  COLOR_SHIFT,
  HELD,
  LOOK_MASK,
  MATERIAL_MASK,
  SHADE_MAX,
} from '../cells/bits.js';
import { chunksOf, contains, intersect, requireRect, type SandPoint } from '../cells/rect.js';
import { Config, type SandConfig } from '../config.js';
import type { Layers } from '../edits/blueprint.js';
import { MAX_RATE, type RegionState } from '../edits/protection.js';
import type { SandPass } from '../generation/passes.js';
import type { Identified } from '../handles.js';
import { MAX_PARTICLES, MAX_SPEED, type SandParticles } from '../particles/particles.js';
import { checkRequest, requireBudget } from '../stepping/schedule.js';
import { requireWind } from '../stepping/stepper.js';
import { BODY_FLAGS, BODY_NUMBERS, type Header } from './save.js';

const OPERATION = 'restoreCheckpoint';

/** Reports a failed check of any code as the damage that it is, at this path. */
export const asDamage = <T>(within: string, read: () => T): T =>
  restating(
    { code: 'invalid-checkpoint', operation: OPERATION, within, note: 'The checkpoint is damaged.' },
    read,
  );

export function loadConfig(block: Block | undefined): { config: Config; passes: readonly SandPass[] } {
  if (!isRecord(block?.header)) throw badCheckpoint('it has no configuration');
  const { passes, ...config } = block.header as unknown as SandConfig & { passes: SandPass[] };
  // Left out, each would silently take its default.
  for (const key of ['materials', 'reactions', 'seed', 'gravity', 'ambientTemperature'] as const) {
    if (config[key] === undefined || config[key] === null)
      throw badCheckpoint(`its configuration has no ${key}`);
  }
  return asDamage('config', () => {
    for (const pass of requireArray(OPERATION, 'passes', passes, 0, 256))
      requireName(OPERATION, 'passes.key', pass?.key);
    return { config: new Config(OPERATION, config), passes };
  });
}

export function loadHeader(data: unknown): Header {
  if (!isRecord(data)) throw badCheckpoint('it has no header');
  const header = data as unknown as Header;
  return asDamage('header', () => {
    requireWind(OPERATION, header.wind);
    requireBudget(OPERATION, header.maxChunksPerTick);
    for (const key of ['a', 'b', 'c', 'counter'] as const)
      requireInteger(OPERATION, `random.${key}`, header.random?.[key]);
    for (const request of requireArray(OPERATION, 'requests', header.requests, 0, 1024))
      checkRequest(OPERATION, request);
    let earliest = 0;
    for (const edit of requireArray(OPERATION, 'scheduled', header.scheduled, 0, 65_536)) {
      earliest = requireInteger(OPERATION, 'tick', edit?.tick, earliest);
      requireName(OPERATION, 'key', edit.key);
    }
    requireArray(OPERATION, 'regions', header.regions, 0, 2 ** 24);
    // `Edits.check` copies the edits that it does not know already.
    return { ...frozenCopy(OPERATION, 'header', { ...header, scheduled: [] }), scheduled: header.scheduled };
  });
}

/** `allowed` has the bits that a cell may use. */
function requireCells(
  block: Block,
  name: string,
  length: number,
  config: Config,
  allowed: number,
): Uint32Array {
  const cells = requireField(block, name, Uint32Array, length);
  const colors = new Uint8Array(256);
  for (const { id, palette } of config.catalog.materials) colors[id] = palette.length;
  if (allowed === LOOK_MASK) colors[BOUNDARY] = 0;
  for (let i = 0; i < length; i++) {
    const cell = cells[i]!;
    const id = cell & MATERIAL_MASK;
    if (
      ((cell >> COLOR_SHIFT) & SHADE_MAX) >= colors[id]! ||
      cell & ~allowed ||
      (id <= BOUNDARY && cell !== id && cell !== (BOUNDARY | HELD))
    ) {
      throw badCheckpoint(`${block.key}.${name}[${i}] is ${cell}, which is no cell of this world`);
    }
  }
  return cells;
}

export function checkChunk(block: Block, { x, y }: SandPoint, config: Config): void {
  const square = { x: x * CHUNK_SIZE, y: y * CHUNK_SIZE, width: CHUNK_SIZE, height: CHUNK_SIZE };
  const inside = intersect(square, config.extent);
  if (inside.width === 0) throw badCheckpoint(`${block.key} is out of bounds`);
  const cells = requireCells(block, 'cells', CHUNK_CELLS, config, -1);
  for (let i = 0; i < CHUNK_CELLS; i++) {
    if ((cells[i] === BOUNDARY) === contains(inside, square.x + (i & 63), square.y + (i >> 6))) {
      throw badCheckpoint(`${block.key}.cells[${i}] does not agree with the world's bounds`);
    }
  }
  if ('background' in block.fields) requireCells(block, 'background', CHUNK_CELLS, config, LOOK_MASK);
  if ('heat' in block.fields) requireField(block, 'heat', Int16Array, CHUNK_CELLS);
}

export interface AwakeChunk extends SandPoint {
  readonly upperRows: number;
  readonly lowerRows: number;
  readonly waitingSince: number;
}

export function loadAwake(block: Block | undefined, config: Config): AwakeChunk[] {
  if (!block) return [];
  const xs = requireField(block, 'x', Int32Array);
  const [ys, upper, lower] = ['y', 'upperRows', 'lowerRows'].map((name) =>
    requireField(block, name, Int32Array, xs.length),
  );
  const since = requireField(block, 'waitingSince', Float64Array, xs.length);
  const extent = chunksOf(config.extent);
  return Array.from(xs, (x, i) => {
    const chunk = { x, y: ys![i]!, upperRows: upper![i]!, lowerRows: lower![i]!, waitingSince: since[i]! };
    const isInOrder = i === 0 || (chunk.y - ys![i - 1]! || x - xs[i - 1]!) > 0;
    if (isInOrder && contains(extent, x, chunk.y) && (chunk.upperRows | chunk.lowerRows) !== 0) return chunk;
    throw badCheckpoint(
      `the awake chunk (${x}, ${chunk.y}) is out of order or of bounds, or has no dirty row`,
    );
  });
}

export function loadParticles(block: Block | undefined, config: Config): SandParticles {
  const count = block ? requireField(block, 'cells', Uint32Array).length : 0;
  const column = (name: string): Float64Array =>
    block ? requireField(block, name, Float64Array, count) : new Float64Array(0);
  const cells = block ? requireCells(block, 'cells', count, config, LOOK_MASK) : new Uint32Array(0);
  const particles = {
    x: column('x'),
    y: column('y'),
    velocityX: column('velocityX'),
    velocityY: column('velocityY'),
    cells,
  };
  for (let i = 0; i < count; i++) {
    const speed = Math.max(Math.abs(particles.velocityX[i]!), Math.abs(particles.velocityY[i]!));
    if (
      i >= MAX_PARTICLES ||
      cells[i] === 0 ||
      speed > MAX_SPEED ||
      !contains(config.extent, particles.x[i]!, particles.y[i]!)
    ) {
      throw badCheckpoint(`particle ${i} is empty, too fast, out of bounds or one too many`);
    }
  }
  return particles;
}

export function requireLiveIds(
  ids: IdPool,
  items: readonly Pick<Identified, 'id' | 'key'>[],
  noun: string,
): void {
  const keys = items.flatMap(({ key }) => (key === undefined ? [] : [key]));
  if (new Set(keys).size < keys.length || keys.some((key) => typeof key !== 'string'))
    throw badCheckpoint(`the keys of its ${noun} are not distinct names`);
  const used = items.map(({ id }) => id);
  let live = 0;
  for (let slot = 0; slot < ids.slotCount; slot++) if (ids.idAt(slot)) live++;
  if (new Set(used).size === live && used.length === live && used.every((id) => ids.has(id))) return;
  throw badCheckpoint(`its ${noun} do not match their id table`);
}

export function loadBodies(
  block: Block | undefined,
  config: Config,
): { bodies: BodyState[]; ids: IdPool<SandBodyId> } {
  if (!block) return { bodies: [], ids: new IdPool() };
  const ids = IdPool.load<SandBodyId>(block.fields);
  const { length } = requireField(block, 'id', Float64Array);
  const numbers = BODY_NUMBERS.map((key) => [key, requireField(block, key, Float64Array, length)] as const);
  const flags = BODY_FLAGS.map((key) => [key, requireField(block, key, Uint8Array, length)] as const);
  const { keys } = (block.header ?? {}) as { keys?: Record<number, string> };
  const bodies = Array.from({ length }, (_, i) =>
    asDamage(`bodies[${i}]`, () => {
      const body = Object.fromEntries([
        ...numbers.map(([key, column]) => [key, column[i]]),
        ...flags.map(([key, column]) => [key, column[i] !== 0]),
      ]) as BodyState;
      requireInteger(OPERATION, 'width', body.width, 1, 256);
      requireInteger(OPERATION, 'height', body.height, 1, 256);
      requireInteger(OPERATION, 'identity', body.identity, 0);
      requireNumber(OPERATION, 'stepOffset', body.stepOffset, -(2 ** 30), 2 ** 30);
      requireInteger(OPERATION, 'wallSide', body.wallSide, -1, 1);
      body.key = keys?.[body.id];
      const checked = changeBody(OPERATION, body, {}, config.extent);
      if (checked.x === body.x && checked.y === body.y) return checked;
      throw invalidArgument(OPERATION, 'it is not at a multiple of 1/256 of a cell.');
    }),
  );
  requireLiveIds(ids, bodies, 'bodies');
  return { bodies, ids };
}

export function loadRegion(
  state: RegionState,
  block: Block | undefined,
  config: Config,
  isChecked: boolean,
): Layers {
  if (!isRecord(block?.header))
    throw badCheckpoint(`the protected region ${show(state?.id)} has no blueprint`);
  return asDamage(`regions[${state.id}]`, () => {
    const size = block.header as { width: number; height: number };
    const { width, height } = requireRect(OPERATION, {
      x: state.x,
      y: state.y,
      width: size.width,
      height: size.height,
    });
    const inside = intersect({ x: state.x, y: state.y, width, height }, config.extent);
    if (inside.width !== width || inside.height !== height)
      throw invalidArgument(OPERATION, 'it is out of bounds.');
    requireInteger(OPERATION, 'identity', state.identity, 0);
    requireBoolean(OPERATION, 'clears', state.clears);
    requireNumber(OPERATION, 'rate', state.rate, 0, MAX_RATE);
    requireNumber(OPERATION, 'credit', state.credit, 0, 1);
    requireInteger(OPERATION, 'cursor', state.cursor, 0, width * height - 1);
    requireInteger(OPERATION, 'sound', state.sound, 0, width * height);
    const layer = (name: string): Uint32Array =>
      isChecked
        ? (block.fields[name] as Uint32Array)
        : requireCells(block, name, width * height, config, LOOK_MASK);
    return {
      width,
      height,
      cells: layer('cells'),
      background: 'background' in block.fields ? layer('background') : undefined,
    };
  });
}
