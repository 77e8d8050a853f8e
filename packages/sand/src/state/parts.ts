import type { Data } from '@orrery/runtime';
import { type BlockSlot, type EngineState, IdPool, Listeners, TeleportCounts } from '@orrery/runtime/engine';
import { Blasts, type SandBlast } from '../blasts/blasts.js';
import { SandBody } from '../bodies/body.js';
import type { BodyState, SandBodyId } from '../bodies/body-state.js';
import { Walker } from '../bodies/walker.js';
import type { Config } from '../config.js';
import { type EditMethods, Edits } from '../edits/edits.js';
import type { ProtectedRegion, SandRegionId } from '../edits/protection.js';
import { Reader } from '../edits/reader.js';
import { SandRegion } from '../edits/region.js';
import { Writer } from '../edits/writer.js';
import { Generator } from '../generation/generator.js';
import type { SandPass } from '../generation/passes.js';
import { Handles } from '../handles.js';
import type { SandReactionEvent } from '../materials/reaction.js';
import { Flight } from '../particles/flight.js';
import { clampSpeed, Particles } from '../particles/particles.js';
import { Pieces } from '../pieces/pieces.js';
import { Pools } from '../pools/pools.js';
import { Machine } from '../stepping/machine.js';
import { SUMMARY_FALLS, SUMMARY_LIQUID } from '../stepping/records.js';
import { Schedule } from '../stepping/schedule.js';
import { type Reports, type SandSplash, Stepper, stepsBy } from '../stepping/stepper.js';
import type { ChunkStore } from '../storage/chunk-store.js';
import { Grid } from '../storage/grid.js';
import { hasChangedSince } from '../storage/regions.js';
import { Unloader } from '../storage/unloader.js';
import { type Header, saveAwake, saveBodies, saveConfig } from './save.js';

interface Setup {
  readonly config: Config;
  readonly passes: readonly SandPass[];
  readonly methods: EditMethods;
  readonly store: ChunkStore;
  readonly unloadAfterTicks: number;
  readonly tickRate: number;
  readonly workers: number;
}

/** Everything in a world, and the order of a tick. */
export class Parts {
  readonly tickRate: number;
  readonly grid: Grid;
  readonly schedule: Schedule;
  readonly unloader: Unloader;
  readonly particles: Particles;
  readonly edits: Edits;
  readonly reader: Reader;
  readonly pools: Pools;
  readonly pieces: Pieces;
  readonly blasts: Blasts;
  /** Both in the order in which they were made. */
  readonly bodies: Map<number, BodyState> = new Map();
  readonly regions: Map<number, ProtectedRegion> = new Map();
  readonly bodyTeleports: TeleportCounts = new TeleportCounts();
  bodyIds: IdPool<SandBodyId> = new IdPool();
  regionIds: IdPool<SandRegionId> = new IdPool();
  readonly bodyHandles: Handles<BodyState, SandBody>;
  readonly regionHandles: Handles<ProtectedRegion, SandRegion>;
  readonly slots: Readonly<Record<'config' | 'awake' | 'bodies', BlockSlot>>;
  readonly reactionListeners: Listeners<(event: SandReactionEvent) => void> = new Listeners();
  readonly splashListeners: Listeners<(splash: SandSplash) => void> = new Listeners();
  wind: number = 0;
  steppedChunks: number = 0;
  readonly #writer: Writer;
  readonly #stepper: Stepper;
  readonly #flight: Flight;
  readonly #walker: Walker;

  constructor({ config, passes, methods, store, unloadAfterTicks, tickRate, workers }: Setup) {
    const machine = new Machine(workers);
    const grid = new Grid(machine, new Generator(machine, passes), config);
    this.tickRate = tickRate;
    this.grid = grid;
    this.schedule = new Schedule(grid);
    this.unloader = new Unloader(grid, store, unloadAfterTicks);
    this.particles = new Particles(grid);
    this.reader = new Reader(grid, this.particles);
    this.#writer = new Writer(grid);
    this.edits = new Edits(grid, this.particles, this.#writer, methods);
    this.pools = new Pools(grid);
    this.pieces = new Pieces(grid, this.particles);
    grid.forEachHidden = (visit) => this.pieces.forEachHidden(visit);
    this.blasts = new Blasts(grid);
    this.edits.onBlast = (blast) => this.#push(this.blasts.add(blast));
    this.#stepper = new Stepper(grid);
    this.#flight = new Flight(grid, this.particles, this.#writer);
    this.#walker = new Walker(grid);
    this.bodyHandles = new Handles('body', this.bodies, (link) => new SandBody(link));
    this.regionHandles = new Handles('region', this.regions, (link) => new SandRegion(link));
    this.slots = {
      config: grid.cache.add('config', () => saveConfig(grid.config, passes)),
      awake: grid.cache.add('awake', () => saveAwake(grid)),
      bodies: grid.cache.add('bodies', () => saveBodies(this.bodies, this.bodyIds)),
    };
    grid.onWake = () => this.slots.awake.markChanged();
  }

  step(): void {
    const { grid, schedule, tickRate } = this;
    const splashes = this.splashListeners.isEmpty ? undefined : [];
    const reactions = this.reactionListeners.isEmpty ? undefined : [];
    let { revision } = grid;
    grid.clock++;
    try {
      this.edits.runScheduled();
      for (const region of this.regions.values()) {
        region.repair(this.#writer, tickRate);
        this.#writer.commitIfLarge();
      }
      this.#writer.commit();
      const end = stepsBy(grid.tickCount + 1, tickRate);
      for (let step = stepsBy(grid.tickCount, tickRate); step < end; step++) {
        this.#stepCells(step, { reactions, splashes });
        // Before more is loaded: a chunk that has just emptied loses its revision if it is unloaded.
        this.noticeChanges(revision);
        revision = grid.revision;
        if (schedule.maxChunksPerTick !== 0) this.pools.level(step);
      }
      this.noticeChanges(revision);
      revision = grid.revision;
      this.#flight.step(1 / tickRate, this.wind, splashes);
    } catch (error) {
      // Whatever was written must be marked, or the restore that clears the fault would miss it.
      this.#writer.commit();
      this.particles.slot.markChanged();
      throw error;
    }
    this.noticeChanges(revision);
    for (const body of this.bodies.values()) {
      if (body.isSleeping) continue;
      this.slots.bodies.markChanged();
      this.#walker.step(body, 1 / tickRate, splashes);
    }
    for (const splash of splashes ?? []) this.splashListeners.notify((listener) => listener(splash));
    for (const event of reactions ?? []) this.reactionListeners.forEach((listener) => void listener(event));
  }

  #stepCells(step: number, reports: Reports): void {
    const { schedule } = this;
    const chunks = schedule.choose();
    this.steppedChunks = chunks.length;
    if (chunks.length === 0) return;
    this.unloader.makeRoom(schedule.workingChunks);
    this.#stepper.step(chunks, step, this.wind, reports);
    // The stepper has left them by rows, the even ones first.
    for (const chunk of chunks) {
      const found = this.#stepper.foundIn(chunk);
      if (found & SUMMARY_LIQUID && chunk.slot) this.pools.queue.add(chunk);
      if (found & SUMMARY_FALLS && this.pieces.isSearching) this.pieces.queue.add(chunk);
    }
    schedule.dropSleepers();
  }

  capture(): EngineState {
    const { grid, wind, schedule, edits, regions, regionIds } = this;
    edits.requireIdle('captureCheckpoint');
    // Requests and scheduled edits are replaced and never changed, so the header may share them.
    const header: Header = {
      wind,
      maxChunksPerTick: schedule.maxChunksPerTick,
      random: { ...edits.random },
      requests: schedule.requests,
      scheduled: edits.scheduled,
      regions: [...regions.values()].map(({ state }) => ({ ...state })),
      regionIds: regionIds.save(),
    };
    return { header: header as unknown as Data, blocks: grid.cache.capture() };
  }

  /** Lets go of all that is large, since a game may still hold the world or a handle. */
  dispose(): void {
    this.unloader.dispose();
    this.grid.dispose();
    this.particles.dispose();
    for (const { slot } of this.regions.values()) slot.remove();
    this.regions.clear();
    for (const piece of this.pieces.byId.values()) this.pieces.remove(piece);
    this.bodies.clear();
    this.edits.scheduled = [];
  }

  #push(blast: SandBlast): void {
    for (const body of this.bodies.values()) {
      const push = this.blasts.pushOn(blast, body);
      if (!push) continue;
      body.velocityX = clampSpeed(body.velocityX + push.x);
      body.velocityY = clampSpeed(body.velocityY + push.y);
      body.isSleeping = false;
      this.slots.bodies.markChanged();
    }
  }

  /** Wakes the bodies and regions whose chunks have changed since a revision. */
  noticeChanges(revision: number): void {
    const { grid } = this;
    if (grid.revision === revision) return;
    for (const region of this.regions.values()) region.noticeChanges(revision);
    for (const body of this.bodies.values()) {
      if (!body.isSleeping) continue;
      const around = {
        x: Math.floor(body.x) - 1,
        y: Math.floor(body.y) - 1,
        width: body.width + 3,
        height: body.height + 3,
      };
      if (!hasChangedSince(grid, around, revision)) continue;
      body.isSleeping = false;
      this.slots.bodies.markChanged();
    }
  }
}
