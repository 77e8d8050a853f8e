import {
  Engine,
  EngineCore,
  type PoseSource,
  requireFunction,
  requireInteger,
  wrongValue,
} from '@orrery/runtime/engine';

import type { SandBlast } from './blasts/blasts.js';
import type { SandBody } from './bodies/body.js';
import type { SandBodyId, SandBodyOptions } from './bodies/body-state.js';
import { createBodyPoses } from './bodies/pose-source.js';
import { CHUNK_BYTES } from './cells/bits.js';
import { requireRect, type SandLayer, type SandPoint, type SandRect } from './cells/rect.js';
import { createCommands } from './commands.js';
import type { SandBlueprint } from './edits/blueprint.js';
import type { SandBrush } from './edits/brush.js';
import type {
  SandExplosion,
  SandFloodFill,
  SandHeating,
  SandNewParticle,
  SandPainter,
  SandPaste,
  SandThrow,
} from './edits/editor.js';
import type { SandEdit, ScheduledEdit } from './edits/edits.js';
import type { SandRegionId } from './edits/protection.js';
import type { Reader, SandCellVisitor, SandReader, SandShape } from './edits/reader.js';
import type { SandRegion, SandRegionOptions } from './edits/region.js';
import type { SandCircle, SandLine } from './edits/shapes.js';
import { daylight, type SandBiome } from './generation/biome.js';
import type { SandMaterial } from './materials/material.js';
import type { SandReaction, SandReactionEvent } from './materials/reaction.js';
import { createParts, type SandWorldOptions } from './options.js';
import type { SandParticles } from './particles/particles.js';
import { SandPieces } from './pieces/api.js';
import { migrateState } from './state/migrate.js';
import type { Parts } from './state/parts.js';
import { planRestore } from './state/restore.js';
import { upgrade } from './state/upgrade.js';
import type { SandRequest } from './stepping/schedule.js';
import type { SandSplash } from './stepping/stepper.js';

export interface SandStats {
  readonly awakeChunks: number;
  /** In the last step of the cells. */
  readonly steppedChunks: number;
  /** Those that checkpoints hold. */
  readonly changedChunks: number;
  readonly particles: number;
  readonly bodies: number;
  readonly pieces: number;
  // These depend on what has been read and on the unloading options, so a simulation must not use them.
  readonly loadedChunks: number;
  readonly storedChunks: number;
  /** Of loaded cells in both layers, and the kernel's tables. */
  readonly memoryBytes: number;
}

/**
 * An endless falling-sand world. x grows to the right and y downwards, in cells.
 *
 * `restoreSave` keeps today's materials, reactions and passes, and wakes every changed chunk, body and protected
 * region if any of them differs from the save's. Its `rename` also reaches passes, the keys of scheduled edits, and
 * the materials and tags that built-in scheduled edits name. The arguments of your own edits stay as they are.
 */
export class SandWorld extends Engine implements SandReader, SandPainter {
  /** Groups of solid cells that move as one. */
  readonly pieces: SandPieces;
  readonly #core: EngineCore;
  readonly #parts: Parts;
  readonly #biomeAt: SandWorldOptions['biomeAt'];

  constructor(options: SandWorldOptions = {}) {
    const parts = createParts(options);
    const { grid, unloader } = parts;
    const core: EngineCore = new EngineCore({
      info: { kind: 'sand', stateVersion: 2, rulesVersion: 2, tickRate: parts.tickRate },
      commands: createCommands(parts),
      prepareTick() {
        grid.generator.requireIdle('tick');
        grid.machine.pool.requireHealthy();
        unloader.sweep();
      },
      step() {
        parts.step();
        grid.tickCount++;
      },
      capture: () => parts.capture(),
      planRestore: (checkpoint) => planRestore(parts, checkpoint, core.isLoadingSave),
      migrateState,
      upgrade: (checkpoint, renames) => upgrade(parts, checkpoint, renames),
      dispose: () => parts.dispose(),
    });
    super(core);
    this.pieces = new SandPieces(core, grid, parts.pieces);
    this.#core = core;
    this.#parts = parts;
    this.#biomeAt = options.biomeAt;
  }

  get seed(): number {
    return this.#parts.grid.config.seed;
  }

  /** Undefined for an endless world. */
  get bounds(): SandRect | undefined {
    return this.#parts.grid.config.bounds;
  }

  /** Cells/s². */
  get gravity(): number {
    return this.#parts.grid.config.gravity;
  }

  /** °C. */
  get ambientTemperature(): number {
    return this.#parts.grid.config.ambientTemperature;
  }

  /** By id: `empty`, `boundary`, and then yours. It is another array only after a restore has changed them. */
  get materials(): readonly SandMaterial[] {
    return this.#parts.grid.config.catalog.materials;
  }

  get reactions(): readonly SandReaction[] {
    return this.#parts.grid.config.catalog.reactions;
  }

  getMaterial(name: string): SandMaterial | undefined {
    return this.#parts.grid.config.catalog.find(name);
  }

  biomeAt(x: number, y: number): SandBiome {
    return this.#biomeAt?.(x, y, this.seed) ?? daylight;
  }

  get workerCount(): number {
    return this.#parts.grid.machine.pool.threadCount;
  }

  /** Ticking earlier is fine, only slower. */
  whenWorkersStarted(): Promise<void> {
    return this.#parts.grid.machine.pool.started;
  }

  get stats(): SandStats {
    this.#core.requireAlive('stats');
    const { grid, steppedChunks, particles, bodies } = this.#parts;
    let [changedChunks, storedChunks, backgrounds] = [0, 0, 0];
    for (const { slot, stored, background } of grid.chunks.values()) {
      if (slot) changedChunks++;
      if (stored) storedChunks++;
      if (background) backgrounds++;
    }
    return {
      awakeChunks: grid.awake.length,
      steppedChunks,
      changedChunks,
      particles: particles.count,
      bodies: bodies.size,
      pieces: this.#parts.pieces.byId.size,
      loadedChunks: grid.loadedCount,
      storedChunks,
      memoryBytes: grid.machine.heap.usedBytes + backgrounds * CHUNK_BYTES,
    };
  }

  /** True when no chunk is awake, no particle flies and no pool waits to be levelled. */
  get isSettled(): boolean {
    this.#core.requireAlive('isSettled');
    const { grid, particles, pools } = this.#parts;
    return grid.awake.length === 0 && particles.count === 0 && pools.queue.isEmpty;
  }

  /** In chunk coordinates and reading order. */
  listAwakeChunks(): SandPoint[] {
    return this.#parts.grid.awake.map(({ x, y }) => ({ x, y })).sort((a, b) => a.y - b.y || a.x - b.x);
  }

  /**
   * Rises whenever either layer of a chunk changes, restores included, and now and then when it has not. It loads
   * nothing. It is outside the state: use it to skip work, never to decide what happens.
   */
  getChunkRevision(chunkX: number, chunkY: number): number {
    requireInteger('getChunkRevision', 'chunkX', chunkX, -(2 ** 24), 2 ** 24 - 1);
    requireInteger('getChunkRevision', 'chunkY', chunkY, -(2 ** 24), 2 ** 24 - 1);
    return this.#parts.grid.revisionOf(chunkX, chunkY);
  }

  getCell(x: number, y: number, layer?: SandLayer): number {
    return this.#read('getCell').getCell(x, y, layer);
  }

  materialAt(x: number, y: number, layer?: SandLayer): SandMaterial {
    return this.#read('materialAt').materialAt(x, y, layer);
  }

  readRegion(options: Parameters<SandReader['readRegion']>[0]): Uint32Array {
    return this.#read('readRegion').readRegion(options);
  }

  readSolids(options: Parameters<SandReader['readSolids']>[0]): Uint8Array {
    return this.#read('readSolids').readSolids(options);
  }

  readGround(options: Parameters<SandReader['readGround']>[0]): Uint8Array {
    return this.#read('readGround').readGround(options);
  }

  temperatureAt(x: number, y: number): number {
    return this.#read('temperatureAt').temperatureAt(x, y);
  }

  readTemperatures(options: Parameters<SandReader['readTemperatures']>[0]): Float32Array {
    return this.#read('readTemperatures').readTemperatures(options);
  }

  countMaterials(options: Parameters<SandReader['countMaterials']>[0]): Record<string, number> {
    return this.#read('countMaterials').countMaterials(options);
  }

  forEachCell(shape: SandShape, visit: SandCellVisitor): void {
    this.#read('forEachCell').forEachCell(shape, visit);
  }

  copy(rect: SandRect): SandBlueprint {
    return this.#read('copy').copy(rect);
  }

  /** A copy. */
  readParticles(): SandParticles {
    this.#core.requireAlive('readParticles');
    return this.#parts.particles.copy();
  }

  /** The last 64 explosions, oldest first, for pushing bodies of your own. */
  get blasts(): readonly SandBlast[] {
    return this.#parts.blasts.latest;
  }

  /** The velocity that one of them gives a box, in cells/s. Undefined out of its reach, or behind cover. */
  pushOf(blast: SandBlast, box: SandRect): SandPoint | undefined {
    this.#read('pushOf');
    if (!this.blasts.includes(blast)) throw wrongValue('pushOf', 'blast', "one of the world's blasts", blast);
    return this.#parts.blasts.pushOn(blast, requireRect('pushOf', box));
  }

  setCell(options: SandPoint & SandBrush): number {
    return this.#core.run('setCell', options);
  }

  fillRect(options: SandRect & SandBrush): number {
    return this.#core.run('fillRect', options);
  }

  fillCircle(options: SandCircle & SandBrush): number {
    return this.#core.run('fillCircle', options);
  }

  drawLine(options: SandLine & SandBrush): number {
    return this.#core.run('drawLine', options);
  }

  floodFill(options: SandFloodFill): number {
    return this.#core.run('floodFill', options);
  }

  explode(options: SandExplosion): number {
    return this.#core.run('explode', options);
  }

  setTemperature(options: SandHeating): number {
    return this.#core.run('setTemperature', options);
  }

  paste(options: SandPaste): number {
    return this.#core.run('paste', options);
  }

  addParticle(options: SandNewParticle): number {
    return this.#core.run('addParticle', options);
  }

  throwCells(options: SandThrow): number {
    return this.#core.run('throwCells', options);
  }

  /** Runs one of the world's `edits` now. */
  edit<Args>(edit: SandEdit<Args>, ...[args]: undefined extends Args ? [args?: Args] : [args: Args]): void {
    this.#core.run('edit', { key: edit?.key, args });
  }

  /**
   * Runs an edit at the start of a later tick. Edits of one tick run in the order in which they were scheduled.
   *
   * The edit is tried out and undone now, so that bad arguments are refused at once. One of your own that throws
   * only when its tick comes faults the world, as a system would. If the world then has its limit of particles, a
   * scheduled edit leaves in place the cells that it cannot throw, and `addParticle` adds none.
   */
  schedule(edit: ScheduledEdit): void {
    this.#core.run('schedule', edit);
  }

  get wind(): number {
    return this.#parts.wind;
  }

  /** From -1 to 1. It shifts light cells while they fall or rise, and wakes nothing. */
  setWind(wind: number): void {
    this.#core.run('setWind', { wind });
  }

  get maxChunksPerTick(): number | null {
    return this.#parts.schedule.maxChunksPerTick;
  }

  /**
   * Requested chunks go first, and then those that have waited longest. Null is as many as fit, and 0 pauses the
   * cells. The budget counts chunks and never time, so that every machine makes the same choice. Chunks also take
   * turns when more than 32,768 are awake, or when those and their neighbours are more than 49,152.
   */
  setMaxChunksPerTick(chunks: number | null): void {
    this.#core.run('setMaxChunksPerTick', { chunks });
  }

  get requests(): SandRequest[] {
    return this.#parts.schedule.requests.map((request) => ({ ...request }));
  }

  /**
   * Gives the chunks under a rectangle of cells first claim on the budget, and wakes those that it newly covers. It
   * throws `limit-exceeded` if that would leave more than 32,768 chunks awake.
   */
  requestChunks(request: SandRequest): void {
    this.#core.run('requestChunks', request);
  }

  releaseChunks(key: string): void {
    this.#core.run('releaseChunks', { key });
  }

  /** Unloads every chunk now, idle or not. Each loads again when it is needed. */
  unloadChunks(): void {
    this.#core.requireIdle('unloadChunks');
    this.#parts.grid.generator.requireIdle('unloadChunks');
    this.#parts.unloader.unloadAll();
  }

  createBody(options: SandBodyOptions): SandBody {
    return this.getBody(this.#core.run('createBody', options))!;
  }

  getBody(id: SandBodyId): SandBody | undefined {
    return this.#parts.bodyHandles.get(this.#core, id);
  }

  /** Its bodies, for `@orrery/view` to track. A position is a body's `x` and `smoothY`. */
  poseSource(): PoseSource<SandBodyId> {
    return createBodyPoses(this.#core, this.#parts.bodies, this.#parts.bodyTeleports);
  }

  /** Of the body that was created with this `key`. */
  findBodyId(key: string): SandBodyId | undefined {
    return this.#parts.bodyHandles.findId(key);
  }

  /** Oldest first. */
  get bodies(): SandBody[] {
    return [...this.#parts.bodies.values()].map(({ id }) => this.getBody(id)!);
  }

  /**
   * Makes a region grow back towards a blueprint, from the bottom up. Repairs compare only materials, and make new
   * cells. A region checks up to 4,096 cells a tick after a change to its chunks, and none while it is intact.
   */
  protect(options: SandRegionOptions): SandRegion {
    return this.getRegion(this.#core.run('protect', options))!;
  }

  getRegion(id: SandRegionId): SandRegion | undefined {
    return this.#parts.regionHandles.get(this.#core, id);
  }

  /** Of the region that was protected with this `key`. */
  findRegionId(key: string): SandRegionId | undefined {
    return this.#parts.regionHandles.findId(key);
  }

  /** Oldest first. */
  get regions(): SandRegion[] {
    return [...this.#parts.regions.values()].map(({ state }) => this.getRegion(state.id)!);
  }

  /**
   * Called at the end of a tick for each reaction that has an `event`, in reading order. It may edit the world, and
   * is then a rule that every peer and replay needs.
   */
  onReaction(listener: (event: SandReactionEvent) => void): () => void {
    requireFunction('onReaction', 'listener', listener);
    return this.#parts.reactionListeners.add(listener);
  }

  /**
   * For waves and sounds: a cell or particle has fallen into a liquid, or a body has entered or left one. A chunk
   * reports up to 11 cells in a step. The listener must not edit the world, since a replay runs without it.
   */
  onSplash(listener: (splash: SandSplash) => void): () => void {
    requireFunction('onSplash', 'listener', listener);
    return this.#parts.splashListeners.add(listener);
  }

  #read(operation: string): Reader {
    this.#core.requireAlive(operation);
    this.#parts.grid.generator.requireIdle(operation);
    if (!this.#core.isInside) this.#parts.unloader.trim();
    return this.#parts.reader;
  }
}
