import type { Int3 } from '@orrery/maths';
import type { ReadonlySignal, Signal } from '@preact/signals';
import type { Operations } from '../operations/operation.js';
import type { GridFrame } from '../plugins/frames.js';
import type { Grid } from './grids.js';
import type { ObjectRef } from './layers.js';
import type { GridBox, Tool } from './tool.js';

type Name = keyof Operations;

export type OperationRequest<Op extends Name> = { readonly op: Op } & (Parameters<Operations[Op]> extends [
  infer Args,
]
  ? Args
  : unknown);
export type OperationResult<Op extends Name> = Awaited<ReturnType<Operations[Op]>>;

export type Selection =
  | { readonly type: 'member'; readonly member: string }
  | { readonly type: 'grid'; readonly gridKey: string }
  | { readonly type: 'chunk'; readonly gridKey: string; readonly position: Int3 }
  | { readonly type: 'voxel'; readonly gridKey: string; readonly voxel: Int3 }
  | ({ readonly type: 'object' } & ObjectRef);

/** One viewer, as its plug-ins see it. Its getters, `membersOf` and `gridsOf` read signals. */
export interface ViewSession {
  /** Changes the world. In the past it starts a branch. The edits of one drag are undone together. A failure is shown to the user, and gives undefined. */
  edit<Op extends Name>(request: OperationRequest<Op>): Promise<OperationResult<Op> | undefined>;
  /** For operations that change nothing. It gives undefined if what was asked for has gone meanwhile. */
  read<Op extends Name>(request: OperationRequest<Op>): Promise<OperationResult<Op> | undefined>;
  /** The names of the project's members of one kind. */
  membersOf(kind: string): string[];
  gridsOf<Changes extends GridFrame>(kind: Changes['kind']): Grid<Changes>[];
  /** Whether all the world is 2D objects, which are best seen upright and from the side. */
  readonly isPlanar: boolean;
  readonly tool: Tool | undefined;
  readonly project: ReadonlySignal<{ readonly tick: number } | undefined>;
  /** Changes with each new project. */
  readonly projectId: ReadonlySignal<number>;
  /** Changes whenever the world may have. */
  readonly worldVersion: ReadonlySignal<string>;
  /** The same, but only a few times a second while the world runs. */
  readonly panelVersion: ReadonlySignal<string>;
  readonly selection: ReadonlySignal<Selection | undefined>;
  select(selection: Selection | undefined): void;
  /** The first half of an edit, such as one end of a link. */
  readonly pinnedCursor: Signal<GridBox | undefined>;
  /** In cells, for every brush. */
  readonly brushSize: Signal<number>;
  /** `fit` asks the view to frame its subject again, by raising `fitCount`. */
  readonly display: { readonly fitCount: ReadonlySignal<number>; fit(): void; clearFocus(): void };
  readonly probes: { pinToObject(object: ObjectRef, quantity?: string): Promise<void> };
  readonly messages: { announce(level: 'info' | 'warning' | 'error', message: string): void };
  /** Work that `whenIdle` waits for. */
  readonly activity: { begin(): void; end(): void; during<T>(work: () => Promise<T>): Promise<Awaited<T>> };
}
