import type { Int3, VoxelBox } from '@orrery/sim-drawer';
import type { LogEntry, OperationName, Status, WorkbenchRequest, WorkbenchResult } from '@orrery/workbench';
import {
  batch,
  computed,
  effect,
  type ReadonlySignal,
  type Signal,
  signal,
  untracked,
} from '@preact/signals';
import type { Extension, View } from '../extension.js';
import type { Cursor, Pick, Tool } from '../tools/tool.js';
import { Display } from '../world/display.js';
import { type Grid, WorldModel } from '../world/world-model.js';
import { Activity, coalesce } from './activity.js';
import type { Connection } from './connection.js';
import { Files } from './files.js';
import { Messages } from './messages.js';
import { Playback } from './playback.js';
import { Probes } from './probes.js';

export type Request<Op extends OperationName> = { readonly op: Op } & WorkbenchRequest<Op>;

export type Selection =
  | { readonly type: 'member'; readonly member: string }
  | { readonly type: 'grid'; readonly gridKey: string }
  | { readonly type: 'chunk'; readonly gridKey: string; readonly position: Int3 }
  | { readonly type: 'voxel'; readonly gridKey: string; readonly voxel: Int3 }
  | { readonly type: 'body' | 'link-set'; readonly member: string; readonly id: number };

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
  /** Bytes of chunks and bodies uploaded so far. */
  uploadedBytes: number;
  /** Chunks that wait for a later frame. */
  pendingChunks: number;
}

/** The least time between two readings of the panels while the world runs. */
const PANEL_MILLISECONDS = 150;
const DEBUG_LAYERS = ['contacts', 'joints', 'bounds', 'velocities'] as const;

/** One viewer's state, and its only way to the world. */
export class Session {
  readonly world: WorldModel = new WorldModel();
  readonly display: Display = new Display(this.world);
  readonly messages: Messages = new Messages();
  readonly playback: Playback = new Playback(this);
  readonly probes: Probes = new Probes(this);
  readonly files: Files = new Files(this);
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
  /** Changes with each new project. */
  readonly projectId: Signal<number> = signal(-1);
  /** Changes whenever the world may have. A view reads again when it does. */
  readonly worldVersion: Signal<string> = signal('');
  /** The same, but only a few times a second while the world runs. */
  readonly panelVersion: Signal<string> = signal('');
  readonly gpuProblem: Signal<string | undefined> = signal();
  readonly gasNames: Signal<readonly string[]> = signal([]);

  readonly viewId: Signal<string> = signal('');
  readonly toolId: Signal<string> = signal('');
  readonly panel: Signal<'view' | 'inspector' | 'config' | 'solvers'> = signal('view');
  readonly drawer: Signal<'probes' | 'messages' | undefined> = signal();
  readonly dialog: Signal<'about' | 'shortcuts' | undefined> = signal();
  readonly selection: Signal<Selection | undefined> = signal();
  readonly hover: Signal<Pick | undefined> = signal();
  readonly cursor: Signal<Cursor | undefined> = signal();
  /** The first half of an edit, such as one end of a portal. */
  readonly pinnedCursor: Signal<{ readonly grid: Grid; readonly box: VoxelBox } | undefined> = signal();

  /** Those that suit the project. */
  readonly views: ReadonlySignal<readonly View[]>;
  /** Those that suit the project and the view. */
  readonly tools: ReadonlySignal<readonly Tool[]>;
  readonly allViews: readonly View[];
  readonly allTools: readonly Tool[];
  readonly isHosted: boolean;
  /** Resolves once the workbench answers. */
  readonly connected: Promise<Connection>;
  isInWorker = false;
  hasUnsavedEdits = false;

  readonly #view: ReadonlySignal<View | undefined>;
  readonly #tool: ReadonlySignal<Tool | undefined>;
  readonly #stops: (() => void)[];
  #isDisposed = false;
  #lastFrame = { options: '', revision: 0 };
  #lastPanelTime = 0;
  #branching: Promise<void> | undefined;

  readonly #frameOptions = computed(() => {
    const { gasColoring, gas, showsWind, layers } = this.display;
    return JSON.stringify({
      temperature: gasColoring.value === 'temperature',
      wind: showsWind.value,
      gas: gasColoring.value === 'gas' ? gas.value : undefined,
      debug: DEBUG_LAYERS.filter((layer) => layers.value[layer]),
    });
  });

  /** Brings the page's copy of the world up to date, without counting as activity. */
  readonly poll: () => Promise<void> = coalesce(() =>
    this.#readWorld().catch((error) => {
      if (!this.#isDisposed && this.messages.all.peek().at(-1)?.message !== error.message)
        this.#report(error);
    }),
  );

  constructor(options: {
    connect(onLog: (entry: LogEntry) => void): Promise<Connection>;
    extensions: readonly Extension[];
    isHosted: boolean;
    onBusy(isBusy: boolean): void;
  }) {
    this.activity = new Activity(options.onBusy);
    this.isHosted = options.isHosted;
    const parts = options.extensions.map((extend) => extend(this));
    this.allViews = parts.flatMap(({ views = [] }) => views);
    this.allTools = parts.flatMap(({ tools = [] }) => tools);
    this.views = stable(() => this.allViews.filter((view) => view.isAvailable()));
    this.#view = computed(
      () => this.views.value.find(({ id }) => id === this.viewId.value) ?? this.views.value[0],
    );
    this.tools = stable(() =>
      this.allTools.filter((tool) => tool.views.includes(this.view?.id ?? '') && tool.isAvailable()),
    );
    this.#tool = computed(
      () => this.tools.value.find(({ id }) => id === this.toolId.value) ?? this.tools.value[0],
    );
    // Failures reach the log through `perform`, so that a panel's reading of something just removed does not.
    this.connected = options.connect(({ level, message }) => {
      if (level === 'warning') this.messages.announce(level, message);
      if (level === 'info') this.messages.add(level, message);
    });
    this.connected.then(
      ({ gpuProblem, isInWorker }) => {
        this.gpuProblem.value = gpuProblem;
        this.isInWorker = isInWorker;
        if (gpuProblem) this.messages.add('warning', gpuProblem);
      },
      () => {},
    );
    this.#stops = [
      effect(() => {
        void this.#frameOptions.value;
        untracked(() => void this.refresh());
      }),
      effect(() => {
        const { tool } = this;
        return () => tool?.cancel?.();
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

  /** The names of the project's members of one kind, such as `atmos`. It reads a signal. */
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
      if (this.project.peek()?.timeline?.isAtHead === false) {
        this.#branching ??= this.playback.branch().finally(() => {
          this.#branching = undefined;
        });
      }
      await this.#branching;
      try {
        const result = await this.run(request);
        this.hasUnsavedEdits = !this.isHosted;
        return result;
      } catch (error) {
        return this.#report(error as Error);
      }
    });
  }

  /** For operations that change nothing. It gives undefined if what was asked for has gone meanwhile. */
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
    this.connected.then(
      (connection) => connection.dispose(),
      () => {},
    );
  }

  #report(error: Error): undefined {
    if (this.#isDisposed) return;
    // People have not seen the operation's name.
    const problem = error.message.replace(/^[a-z]\w*: (?:([a-z])(?=[a-z]* ))?/, (_, initial = '') =>
      initial.toUpperCase(),
    );
    this.messages.announce('error', problem);
  }

  async #readWorld(): Promise<void> {
    const { run } = await this.connected;
    const options = this.#frameOptions.peek();
    const since = options === this.#lastFrame.options ? this.#lastFrame.revision : undefined;
    const [status, frame] = await Promise.all([
      run({ op: 'status' }),
      run({ op: 'readFrame', since, ...JSON.parse(options) } as Request<'readFrame'>),
    ]);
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
      // A host may change its links without changing anything else.
      return this.world.apply(frame);
    }
    batch(() => {
      this.project.value = status.project;
      this.worldVersion.value = version;
      this.world.apply(frame);
      if (isNew) this.#beginProject(status.projectId, description);
      else this.display.measure();
    });
    const isRunning = this.playback.isPlaying.peek() || (this.isHosted && !this.playback.isAvailable);
    if (!isNew && isRunning && performance.now() - this.#lastPanelTime < PANEL_MILLISECONDS) return;
    this.#lastPanelTime = performance.now();
    this.panelVersion.value = version;
    if (status.project) await this.#readLists();
  }

  async #readLists(): Promise<void> {
    const [member] = this.membersOf('atmos');
    const [, registry] = await Promise.all([
      this.probes.read(),
      member === undefined ? undefined : this.read({ op: 'listGases', member }),
    ]);
    const names = registry?.gases.map(({ name }) => name) ?? [];
    batch(() => {
      if (JSON.stringify(names) !== JSON.stringify(this.gasNames.peek())) this.gasNames.value = names;
      if (!names.includes(this.display.gas.peek())) this.display.gas.value = names[0] ?? '';
    });
  }

  #beginProject(id: number, description: WorkbenchResult<'describeProject'> | undefined): void {
    this.projectId.value = id;
    this.description.value = description;
    this.selection.value = this.hover.value = this.cursor.value = this.pinnedCursor.value = undefined;
    this.probes.readings.value = { fromTick: 0, probes: [] };
    if (this.drawer.peek() === 'probes') this.drawer.value = undefined;
    this.playback.target.value = undefined;
    this.toolId.value = this.viewId.value = '';
    this.hasUnsavedEdits = false;
    this.display.reset();
  }
}

/** A computed list that stays the same object while its items do. */
function stable<T>(list: () => T[]): ReadonlySignal<readonly T[]> {
  let last: T[] = [];
  return computed(() => {
    const items = list();
    if (items.length !== last.length || items.some((item, at) => item !== last[at])) last = items;
    return last;
  });
}
