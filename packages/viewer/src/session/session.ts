import type { Frame, GridFrame } from '@orrery/toolkit';
import {
  type Cursor,
  coalesce,
  type EngineView,
  type Grid,
  type GridBox,
  keepIfSame,
  type Layer,
  type OfMember,
  type PointerPick,
  type Selection,
  type Tool,
  type View,
  type ViewParts,
  type ViewPlugin,
  type ViewSession,
} from '@orrery/toolkit/view';
import type {
  LogEntry,
  OperationName,
  Status,
  WorkbenchRequest,
  WorkbenchResult,
} from '@orrery/workbench/core';
import {
  batch,
  computed,
  effect,
  type ReadonlySignal,
  type Signal,
  signal,
  untracked,
} from '@preact/signals';
import { Display } from '../world/display.js';
import { Grids } from '../world/grids.js';
import { Activity } from './activity.js';
import type { Connection } from './connection.js';
import { Files } from './files.js';
import { Gestures } from './gestures.js';
import { describeError, Messages } from './messages.js';
import { joinParts, type Parts } from './parts.js';
import { Playback } from './playback.js';
import { Probes } from './probes.js';

export type Request<Op extends OperationName> = { readonly op: Op } & WorkbenchRequest<Op>;

/** What the 3D view has cost. */
export interface ViewerStats {
  /** Frames drawn so far. A frame is drawn only when something has changed. */
  frameCount: number;
  /** The page's thread's time in the last frame: meshing, uploads and issuing the draw calls. */
  frameMilliseconds: number;
  /** In the last frame. */
  drawCalls: number;
  triangles: number;
  /** Meshes and colour buffers uploaded so far. */
  chunkUploads: number;
  /** Bytes of chunks and objects uploaded so far. */
  uploadedBytes: number;
  /** Chunks that wait for a later frame. */
  pendingChunks: number;
}

export interface SessionOptions {
  connect(onLog: (entry: LogEntry) => void): Promise<Connection>;
  readonly plugins: Promise<readonly ViewPlugin[]>;
  /** Puts the viewer's own views and tools among those of the plug-ins. */
  complete(session: Session, parts: readonly ViewParts[]): readonly ViewParts[];
  readonly isHosted: boolean;
  /** False if the host gives the GPU. */
  readonly checksGpu: boolean;
  onBusy(isBusy: boolean): void;
}

/** The least time between two readings of the panels while the world runs. */
const PANEL_MILLISECONDS = 150;

/** One viewer's state, and its only way to the world. */
export class Session implements ViewSession {
  readonly grids: Grids = new Grids();
  readonly display: Display = new Display(this.grids);
  readonly messages: Messages = new Messages();
  readonly playback: Playback = new Playback(this);
  readonly probes: Probes = new Probes(this);
  readonly files: Files = new Files(this);
  readonly gestures: Gestures = new Gestures();
  readonly activity: Activity;
  readonly stats: ViewerStats = {
    frameCount: 0,
    frameMilliseconds: 0,
    drawCalls: 0,
    triangles: 0,
    chunkUploads: 0,
    uploadedBytes: 0,
    pendingChunks: 0,
  };

  readonly project: Signal<Status['project']> = signal();
  readonly description: Signal<WorkbenchResult<'describeProject'> | undefined> = signal();
  readonly projectId: Signal<number> = signal(-1);
  readonly worldVersion: Signal<string> = signal('');
  readonly panelVersion: Signal<string> = signal('');
  readonly editCount: Signal<number> = signal(0);
  readonly gpuProblem: Signal<string | undefined> = signal();
  /** Empty until the plug-ins have loaded. */
  readonly parts: Signal<Parts> = signal(joinParts([], []));

  readonly viewId: Signal<string> = signal('');
  readonly toolId: Signal<string> = signal('');
  readonly panel: Signal<'view' | 'inspector' | 'config' | 'solvers'> = signal('view');
  readonly drawer: Signal<'probes' | 'messages' | undefined> = signal();
  readonly dialog: Signal<'about' | 'shortcuts' | undefined> = signal();
  readonly selection: Signal<Selection | undefined> = signal();
  readonly hover: Signal<PointerPick | undefined> = signal();
  readonly cursor: Signal<Cursor | undefined> = signal();
  readonly pinnedCursor: Signal<GridBox | undefined> = signal();
  readonly brushSize: Signal<number> = signal(1);

  /** The members that a plug-in has a view of, in the order of the plug-ins. */
  readonly engines: ReadonlySignal<readonly (EngineView & OfMember)[]> = computed(() =>
    [...this.parts.value.engines].flatMap(([kind, view]) =>
      this.membersOf(kind).map((member) => ({ ...view, member })),
    ),
  );
  /** One for each kind that the project has. */
  readonly layers: ReadonlySignal<readonly Layer[]> = stable(() => [
    ...new Set(this.engines.value.flatMap(({ layer }) => layer ?? [])),
  ]);
  /** Those that suit the project. */
  readonly views: ReadonlySignal<readonly View[]> = stable(() =>
    this.parts.value.views.filter((view) => view.isAvailable()),
  );
  /** Those that suit the project and the view. */
  readonly tools: ReadonlySignal<readonly Tool[]> = stable(() =>
    this.parts.value.tools.filter((tool) => this.#suits(tool)),
  );
  readonly isHosted: boolean;
  /** Resolves once the plug-ins have loaded and the workbench answers. */
  readonly connected: Promise<Connection>;
  isInWorker = false;

  readonly #view = computed(() => {
    const views = this.views.value;
    const hasGrid = this.engines.value.some(({ grid }) => grid);
    const first = views.find(({ isPreferred }) => isPreferred && !hasGrid) ?? views[0];
    return views.find(({ id }) => id === this.viewId.value) ?? first;
  });
  readonly #tool = computed(
    () => this.tools.value.find(({ id }) => id === this.toolId.value) ?? this.tools.value[0],
  );
  readonly #isPlanar = computed(() => {
    const filled = this.layers.value.filter((layer) => !layer.isEmpty());
    return (
      this.grids.all.value.length === 0 && filled.length > 0 && filled.every((layer) => layer.isPlanar?.())
    );
  });
  readonly #connection: Promise<Connection>;
  readonly #stops: (() => void)[];
  #isDisposed = false;
  #lastFrame = { options: '', revision: 0 };
  #lastPanelTime = 0;

  // As text, so that equal options are no change.
  readonly #frameOptions = computed(() =>
    JSON.stringify(Object.assign({}, ...this.parts.value.all.map((part) => part.frameOptions?.()))),
  );
  readonly #viewOptions = computed(() => JSON.stringify(this.view?.frameOptions?.() ?? {}));

  /** Brings the page's copy of the world up to date, without counting as activity. */
  readonly poll: () => Promise<void> = coalesce(() =>
    this.#readWorld().catch((error) => {
      if (!this.#isDisposed && this.messages.all.peek().at(-1)?.message !== describeError(error))
        this.#report(error);
    }),
  );

  constructor(options: SessionOptions) {
    this.activity = new Activity(options.onBusy);
    this.isHosted = options.isHosted;
    // Failures reach the log through `perform`, so that a panel's reading of something just removed does not.
    this.#connection = options.connect(({ level, message }) => {
      if (level === 'warning') this.messages.announce(level, message);
      if (level === 'info') this.messages.add(level, message);
    });
    this.connected = Promise.all([this.#connection, this.#takeParts(options)]).then(([connection]) => {
      this.isInWorker = connection.isInWorker;
      return connection;
    });
    this.#stops = [
      effect(() => {
        void [this.#frameOptions.value, this.#viewOptions.value];
        untracked(() => void this.refresh());
      }),
      effect(() => {
        const { tool } = this;
        return () => tool?.cancel?.();
      }),
      effect(() => {
        const kind = this.view?.id === 'slice' ? this.tool?.target : undefined;
        untracked(() => this.display.sliceKind(kind));
      }),
    ];
  }

  get view(): View | undefined {
    return this.#view.value;
  }

  get tool(): Tool | undefined {
    return this.#tool.value;
  }

  get isDisposed(): boolean {
    return this.#isDisposed;
  }

  get isPlanar(): boolean {
    return this.#isPlanar.value;
  }

  engineOf(member: string): EngineView | undefined {
    return this.engines.value.find((each) => each.member === member);
  }

  gridsOf<Changes extends GridFrame>(kind: Changes['kind']): Grid<Changes>[] {
    return this.grids.all.value.filter((grid) => grid.kind === kind) as Grid<Changes>[];
  }

  membersOf(kind: string): string[] {
    return (
      this.description.value?.members.filter((member) => member.kind === kind).map(({ name }) => name) ?? []
    );
  }

  /** Runs an operation and shows its outcome. It rejects if the operation does. */
  run<Op extends OperationName>(request: Request<Op>): Promise<WorkbenchResult<Op>> {
    return this.activity.during(async () => {
      const result = (await this.connected).run(request);
      // Asked for at once, so that the frame follows the operation without a further trip to the worker.
      await Promise.allSettled([result, this.poll()]);
      return result;
    });
  }

  /** As `run`, but a failure is shown to the user and gives undefined. */
  perform<Op extends OperationName>(request: Request<Op>): Promise<WorkbenchResult<Op> | undefined> {
    return this.run(request).catch((error) => this.#report(error));
  }

  /** As `perform`, for a change to the world. One made in the past starts a branch, so that no history is lost. */
  edit<Op extends OperationName>(request: Request<Op>): Promise<WorkbenchResult<Op> | undefined> {
    return this.activity.during(async () => {
      const branch = this.project.peek()?.timeline?.branch;
      const result = await this.perform<Op>({ ...request, startsBranch: true, undoGroup: this.gestures.id });
      this.editCount.value++;
      const { timeline, tick } = this.project.peek() ?? {};
      if (timeline?.branch !== branch)
        this.messages.announce('info', `Now on the new branch "${timeline?.branch}", from tick ${tick}.`);
      return result;
    });
  }

  read<Op extends OperationName>(request: Request<Op>): Promise<WorkbenchResult<Op> | undefined> {
    return this.activity.during(async () => (await this.connected).run(request)).catch(() => undefined);
  }

  refresh(): Promise<void> {
    return this.activity.during(this.poll);
  }

  select(selection: Selection | undefined): void {
    batch(() => {
      this.selection.value = selection;
      if (selection) this.panel.value = 'inspector';
    });
  }

  dispose(): void {
    this.#isDisposed = true;
    this.playback.pause();
    for (const stop of this.#stops) stop();
    this.#connection.then(
      (connection) => connection.dispose(),
      () => {},
    );
  }

  async #takeParts({ plugins: loading, complete, checksGpu }: SessionOptions): Promise<void> {
    // Of two with one name, the later takes the earlier's place, as in the workbench.
    const plugins = [...new Map((await loading).map((plugin) => [plugin.name, plugin])).values()];
    const parts = plugins.flatMap((plugin) => plugin.view?.(this) ?? []);
    this.parts.value = joinParts(complete(this, parts), plugins);
    for (const part of checksGpu ? parts : []) this.gpuProblem.value ??= await part.findGpuProblem?.();
    if (this.gpuProblem.value) this.messages.add('warning', this.gpuProblem.value);
  }

  #suits({ views = ['3d', 'slice'], target, isAvailable }: Tool): boolean {
    if (!views.includes(this.view?.id ?? '')) return false;
    if (isAvailable) return isAvailable();
    return !target || (target === 'objects' ? this.layers.value : this.gridsOf(target)).length > 0;
  }

  #report(error: Error): undefined {
    if (!this.#isDisposed) this.messages.announce('error', describeError(error));
  }

  async #readWorld(): Promise<void> {
    const { run } = await this.connected;
    const options = this.#frameOptions.peek();
    const since = options === this.#lastFrame.options ? this.#lastFrame.revision : undefined;
    const request = {
      op: 'readFrame',
      since,
      ...JSON.parse(options),
      ...JSON.parse(this.#viewOptions.peek()),
    };
    const [asked, read] = [run({ op: 'status' }), run(request as Request<'readFrame'>)];
    const [status, frame] = await Promise.all([asked, read.catch(() => undefined)]);
    if (!frame) {
      // The timeline must stay in use, since going back is how to recover from a tick that failed part-way.
      this.project.value = status.project;
      if (status.project?.fault === undefined) await read;
      return;
    }
    const isNew = status.projectId !== this.projectId.peek();
    const description = isNew && status.project ? await run({ op: 'describeProject' }) : undefined;
    const version = `${status.projectId} ${status.revision} ${status.project?.tick} ${frame.revision}`;
    if (this.#isDisposed) return;
    this.#lastFrame = { options, revision: frame.revision };
    if (
      !isNew &&
      version === this.worldVersion.peek() &&
      version === this.panelVersion.peek() &&
      since !== undefined
    ) {
      // A host may change what a frame always carries, such as links, and nothing else.
      return batch(() => this.#apply(frame));
    }
    batch(() => {
      this.project.value = status.project;
      this.worldVersion.value = version;
      this.#apply(frame);
      if (isNew) this.#beginProject(status.projectId, description);
    });
    const isRunning = this.playback.isPlaying.peek() || (this.isHosted && !this.playback.isAvailable);
    if (!isNew && isRunning && performance.now() - this.#lastPanelTime < PANEL_MILLISECONDS) return;
    this.#lastPanelTime = performance.now();
    this.panelVersion.value = version;
    if (status.project) await this.probes.read();
    if (isNew && this.probes.list.peek().length > 0) this.drawer.value = 'probes';
  }

  #apply(frame: Frame): void {
    const { all, engines } = this.parts.peek();
    this.grids.apply(
      frame.grids,
      [...engines.values()].flatMap(({ grid }) => grid ?? []),
    );
    for (const part of all) part.onFrame?.(frame);
  }

  #beginProject(id: number, description: WorkbenchResult<'describeProject'> | undefined): void {
    this.projectId.value = id;
    this.description.value = description;
    this.selection.value = this.hover.value = this.cursor.value = this.pinnedCursor.value = undefined;
    this.probes.readings.value = { fromTick: 0, step: 1, probes: [] };
    if (this.drawer.peek() === 'probes') this.drawer.value = undefined;
    this.playback.target.value = undefined;
    this.toolId.value = this.viewId.value = '';
    this.display.reset();
    for (const part of this.parts.peek().all) part.onProject?.();
  }
}

/** A computed list that stays the same object while its items do. */
function stable<T>(list: () => T[]): ReadonlySignal<readonly T[]> {
  let last: readonly T[] = [];
  return computed(() => {
    last = keepIfSame(last, list());
    return last;
  });
}
