import { Hasher } from '@orrery/maths';
import type { Data, Game, Simulation } from '@orrery/runtime';
import { hashData, OrreryError, requireFunction, requireOptions, show } from '@orrery/runtime/engine';
import { joinPlugins } from '@orrery/toolkit/host';
import type { ViewPlugin } from '@orrery/toolkit/view';
import type { Workbench, WorkbenchOptions } from '@orrery/workbench/core';
import { h, render } from 'preact';
import { styles } from './generated/styles.js';
import { Autosave } from './session/autosave.js';
import { type Connection, connectHere, type LogListener } from './session/connection.js';
import type { NamedFile } from './session/files.js';
import { Session, type ViewerStats } from './session/session.js';
import { createInspectTool, createProbeTool } from './tools/inspect.js';
import { App } from './ui/app.js';
import { bindDropping } from './ui/dropping.js';
import { bindShortcuts } from './ui/shortcuts.js';
import { createWorldViews } from './ui/world-views.js';

export interface ViewerOptions {
  /** What it knows of engines. Default: the standard plug-ins, whose world runs in a worker. */
  readonly plugins?: readonly ViewPlugin[] | undefined;
  /** The scene to start on. Default: the `game` alone if there is one, and otherwise the plug-ins' first. */
  readonly scene?: string | undefined;
  /** A level, scene, save or replay to start on, followed by any files that it refers to. */
  readonly files?: readonly NamedFile[] | undefined;
  /**
   * A host's own world to show, in place of scenes and files. It stays the host's to dispose.
   *
   * Unless `controlsTime` is set, the host ticks it and the viewer follows, using at most a quarter of the
   * thread's time to read it.
   */
  readonly simulation?: Simulation | undefined;
  /** Lets the viewer play, rewind and branch `simulation`, which the host must then not tick. Default false. */
  readonly controlsTime?: boolean | undefined;
  /** Its members run after each scene's, and its saves can be opened. */
  readonly game?: Game | undefined;
  /** The GPU, for engines that need one. Default: one of the viewer's own. */
  readonly requestDevice?: WorkbenchOptions['requestDevice'];
  /**
   * Keeps the project in the browser's storage under this name, and opens it again after a reload. Default: no storage.
   *
   * Each open tab keeps its own project, and a new tab takes over that of a closed one. The undo history and the
   * probes' past readings are not kept.
   */
  readonly storageKey?: string | undefined;
  /** Takes the keyboard at once, as a page that is only the viewer should. Default false. */
  readonly takesFocus?: boolean | undefined;
}

/**
 * A viewer on a page. Its styles stay in a shadow root, and it takes keys only while it was the last thing used.
 *
 * How it draws:
 *
 * - Seen from above, a grid's y runs down the screen, as a deck plan's rows do. Its z is the y of physics. The
 *   simulations of one gas world stand in a row, and a world of 2D bodies alone stands upright.
 * - A volume of gas opens cut to half its height. Static bodies are grey, and open as glass if they would hide the
 *   world. Fit ignores bodies that have fallen off the scenery or flown far from the rest.
 * - Voxels are outlined in a focused chunk, or in a scene of at most 20,000. A slice outlines cells from 8 pixels,
 *   and the bodies that reach into it, and leaves cells without a chunk empty.
 * - Scales grow steadily lighter (viridis, inferno, cividis and plasma), and rooms, sleep and bodies take Okabe
 *   and Ito's colours, so colour-blind people can read them. Upward faces have exactly the legend's colour.
 * - An automatic scale ignores a spike of pressure in under a tenth of the voxels.
 * - Meshing gets 6 ms of a frame, or on a slow renderer 30% of the time between frames, up to 60 ms.
 */
export interface Viewer {
  /** Runs a workbench operation, after the first project has opened, and shows its outcome. */
  readonly run: Workbench['run'];
  /** The last frame's time, draw calls and triangles, and the frames, uploads and bytes up to now. */
  readonly stats: Readonly<ViewerStats>;
  /** Resolves when nothing is playing, running or waiting to be drawn. It rejects if the viewer could not start. */
  whenIdle(): Promise<void>;
  /** Takes the viewer off the page, and frees its worker and its graphics. */
  dispose(): void;
  [Symbol.dispose](): void;
}

/** What stands in for `plugins`. */
export interface Defaults {
  loadPlugins(): Promise<readonly ViewPlugin[]>;
  connectToWorker(onLog: LogListener): Promise<Connection>;
}

const NO_WORKER =
  'No worker could start, so heavy ticks will stall the page. A content-security policy must allow blob: workers.';
const OPERATION = 'mountViewer';
const KEYS = [
  'plugins',
  'scene',
  'files',
  'simulation',
  'controlsTime',
  'game',
  'requestDevice',
  'storageKey',
  'takesFocus',
] as const;
/** The least time between two looks at a host's world. */
const WATCH_MILLISECONDS = 25;
/** Reading a host's world takes at most one part in this of its thread. */
const WATCH_SHARE = 4;

function checkArguments(element: HTMLElement, options: ViewerOptions, defaults: Defaults | undefined): void {
  const { plugins, scene, files, simulation, controlsTime } = requireOptions(OPERATION, options, KEYS);
  const refuse = (problem: string): never => {
    throw new OrreryError('invalid-argument', OPERATION, problem);
  };
  if (element?.nodeType !== 1)
    refuse(`the first argument must be an element of a page, but is ${show(element)}.`);
  if ([scene, files, simulation].filter((given) => given !== undefined).length > 1)
    refuse('give only one of scene, files and simulation.');
  if (files !== undefined && !Array.isArray(files))
    refuse(`files must be an array of { name, bytes }, but is ${show(files)}.`);
  if (simulation !== undefined && !simulation?.info)
    refuse('simulation must be an engine or a stack. For an object that owns a world, pass its world.');
  if (controlsTime && !simulation) refuse('controlsTime applies only to a simulation.');
  if (options.storageKey !== undefined && simulation)
    refuse("storageKey does not apply to a host's simulation.");
  if (plugins === undefined && defaults) return;
  joinPlugins(OPERATION, plugins!);
  for (const { name, view } of plugins!)
    if (view !== undefined) requireFunction(OPERATION, `the view of plug-in ${show(name)}`, view);
}

async function watchHost(session: Session): Promise<void> {
  while (!session.isDisposed) {
    const start = performance.now();
    await session.poll();
    const rest = Math.max(WATCH_MILLISECONDS, (WATCH_SHARE - 1) * (performance.now() - start));
    // A hidden page gets no animation frames, and so costs nothing.
    await new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), rest));
  }
}

async function start(session: Session, options: ViewerOptions, signal: AbortSignal): Promise<void> {
  await session.connected;
  if (session.isHosted) {
    await session.refresh();
    return void watchHost(session);
  }
  const { scene, files, storageKey } = options;
  if (storageKey === undefined) return openLaunch(session, options);
  const launch = hashData(new Hasher(), {
    scene: scene ?? '',
    files: (files ?? []) as unknown as Data,
  }).digest();
  const autosave = new Autosave(session, String(launch));
  const isRestored = await autosave.restore(storageKey, signal);
  const opened = isRestored ? undefined : openLaunch(session, options);
  // The user may take their time over the question about a kept project's edits.
  if (!session.project.peek() || (await session.read({ op: 'listUnsaved' }))?.branches.length === 0)
    await opened;
  autosave.watch(signal);
}

async function openLaunch(session: Session, { scene, files, game }: ViewerOptions): Promise<void> {
  const fallback = game?.id ?? (await session.read({ op: 'listScenes' }))?.scenes[0]?.name;
  const first = scene ?? fallback;
  const isOpen = await (files?.length
    ? session.files.openBytes(files)
    : first !== undefined && session.files.openScene(first));
  // The message stays up, over something to look at.
  if (!isOpen && !session.project.peek() && fallback !== undefined && (files?.length || scene !== undefined))
    await session.perform({ op: 'openScene', scene: fallback });
}

export function mount(element: HTMLElement, options: ViewerOptions, defaults?: Defaults): Viewer {
  checkArguments(element, options, defaults);
  const { simulation, game, requestDevice, controlsTime: keepsHistory } = options;
  const plugins = Promise.resolve(options.plugins ?? defaults!.loadPlugins());
  const runHere = async (onLog: LogListener): Promise<Connection> =>
    connectHere({ plugins: await plugins, simulation, game, requestDevice, keepsHistory }, onLog);
  const runApart = (onLog: LogListener): Promise<Connection> =>
    defaults!.connectToWorker(onLog).catch(() => {
      onLog({ sequence: 0, time: Date.now(), level: 'warning', message: NO_WORKER });
      return runHere(onLog);
    });
  const page = element.ownerDocument;
  const host = element.appendChild(page.createElement('orrery-viewer'));
  const shadow = host.attachShadow({ mode: 'open' });
  const sheet = new page.defaultView!.CSSStyleSheet();
  shadow.adoptedStyleSheets = [sheet];
  const root = Object.assign(shadow.appendChild(page.createElement('div')), {
    className: 'viewer',
    tabIndex: -1,
  });

  const session = new Session({
    connect: options.plugins || simulation || game || requestDevice ? runHere : runApart,
    plugins,
    complete: (own, parts) => [
      { views: createWorldViews(own), tools: [createInspectTool(own)] },
      ...parts,
      { tools: [createProbeTool(own)] },
    ],
    checksGpu: !simulation && !requestDevice,
    isHosted: simulation !== undefined,
    onBusy: (isBusy) => host.toggleAttribute('data-busy', isBusy),
  });
  session.parts.subscribe(({ all }) =>
    sheet.replaceSync(styles + all.map((part) => part.styles ?? '').join('')),
  );
  const ending = new AbortController();
  session.gestures.bind(root, ending.signal);
  bindShortcuts(root, session, ending.signal);
  if (!session.isHosted) bindDropping(root, session, ending.signal);
  render(h(App, { session, width: root.clientWidth || Infinity }), root);
  if (options.takesFocus) root.focus();
  const started = session.activity.during(() => start(session, options, ending.signal));
  // The page shows the failure, so a host that never asks for it should not be told again.
  started.catch(() => {});

  function dispose(): void {
    if (ending.signal.aborted) return;
    ending.abort();
    render(null, root);
    session.dispose();
    host.remove();
  }

  return {
    run: (request) => started.then(() => session.run(request)),
    stats: session.stats,
    whenIdle: () => started.then(() => session.refresh()).then(() => session.activity.whenIdle()),
    dispose,
    [Symbol.dispose]: dispose,
  };
}
