import type { Checkpoint, Simulation } from '@orrery/runtime';
import type { Axis, ValueRange, VoxelChunk, VoxelPainter } from '@orrery/sim-drawer/core';
import type * as z from 'zod/mini';
import { refuse } from '../operations/operation.js';
import type { World } from '../operations/world.js';
import type { EngineReport, ReportOptions } from '../reports/report.js';
import type { SceneOptions } from '../scenes/scene.js';
import type { CellPosition, MemberTarget } from '../shapes.js';
import type { FrameReader } from './frames.js';

/** Further arguments, by which a request names a part of an engine. */
type Input = () => Readonly<Record<string, z.ZodMiniType>>;

/** One number to watch. Plug-ins add the fields by which they name other things than cells. */
export interface Probe extends MemberTarget {
  readonly name: string;
  readonly quantity: string;
  /** For a quantity of one cell. */
  readonly position?: CellPosition | undefined;
}

export interface Meter<Engine> {
  readonly unit: string;
  /** Throws one of Orrery's errors while what the probe watches does not exist. */
  read(engine: Engine, probe: Probe, world: World): number;
  /** Fills in the defaults that could change later, when the probe is added. */
  pin?(probe: Probe, world: World): Probe;
}

/** The part of a probe that its quantity cannot do without. */
export function needs<Key extends keyof Probe>(probe: Probe, key: Key): NonNullable<Probe[Key]> {
  return probe[key] ?? refuse(`a probe of ${probe.quantity} needs a ${key}`);
}

/** Which grid `exportField` and `renderSlice` read. Plug-ins add their own fields. */
export interface GridRequest extends MemberTarget {}

export interface SliceRequest extends GridRequest {
  readonly coloring: string;
  readonly axis: Axis;
  /** The ends of the scale, in SI units. Default: fitted to the grid. */
  readonly range?: ValueRange | undefined;
}

/** An engine's cells, as chunks. */
export interface GridKind<Engine, Chunk extends VoxelChunk = VoxelChunk> {
  readonly input?: Input;
  /** The quantities that `exportField` writes. */
  readonly fields: readonly string[];
  /** The ways in which `renderSlice` draws it. The first is the default. */
  readonly colorings: readonly string[];
  chunksOf(engine: Engine, request: GridRequest, world: World): readonly Chunk[];
  read(chunk: Chunk, index: number, request: GridRequest & { readonly field: string }): number;
  /** Its painter, and the plane to draw if none is asked for. Default: the middle one. */
  paint(
    chunks: readonly Chunk[],
    request: SliceRequest,
  ): { painter: VoxelPainter<Chunk>; position?: number | undefined };
}

/** What the tools do with a running engine of one kind. Every part is optional. */
export interface EngineKind<Engine extends Simulation = Simulation> {
  /** An engine that can take this checkpoint, for a save that comes without its scene. */
  createEmpty?(checkpoint: Checkpoint, resources: SceneOptions): Engine;
  /** The resources that `createEmpty` needs. */
  readonly resources?: readonly (keyof SceneOptions)[];
  /** Called when a project with this engine opens. Returns what to call when it closes. */
  watch?(engine: Engine): () => void;
  /** Its totals and ranges, as plain data. `flag` reports whatever looks wrong. */
  observe?(engine: Engine, flag: (anomaly: string) => void): object;
  /** The quantities that a probe can watch. Where two kinds share a name, the probe's `member` decides. */
  readonly probes?: { readonly input?: Input; readonly quantities: Readonly<Record<string, Meter<Engine>>> };
  readonly grid?: GridKind<Engine>;
  /**
   * What it adds to each of the lists of a frame. Their arrays must be copies.
   *
   * `revisions.of(thing, ...signs)` dates a change, so send only what is later than the request's `since`.
   */
  readonly frames?: {
    readonly input?: Input;
    readonly lists: Readonly<Record<string, FrameReader<Engine>>>;
  };
  /** What `orrery run` shows of it. Default: what `observe` gives. */
  report?(engine: Engine, options: ReportOptions): EngineReport;
}
