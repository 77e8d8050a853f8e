import type { Game, Simulation } from '@orrery/runtime';
import { OrreryError, requireOptions, show } from '@orrery/runtime/engine';
import type { Workbench, WorkbenchOptions } from '@orrery/workbench';
import { h, render } from 'preact';
import { extensions } from './extensions.js';
import { styles } from './generated/styles.js';
import { connectApart, connectHere } from './session/connection.js';
import type { NamedFile } from './session/files.js';
import { Session, type ViewerStats } from './session/session.js';
import { App } from './ui/app.js';
import { bindDropping } from './ui/dropping.js';
import { bindShortcuts } from './ui/shortcuts.js';

export interface ViewerOptions {
  /** The built-in scene to start on. Default: the `game` alone if there is one, and otherwise `'station-breach'`. */
  readonly scene?: string | undefined;
  /** A level, scene, save or replay to start on, followed by any files that it refers to. */
  readonly files?: readonly NamedFile[] | undefined;
  /** A host's own world to show, in place of scenes and files. It stays the host's to dispose. */
  readonly simulation?: Simulation | undefined;
  /** Lets the viewer play, rewind and branch `simulation`, which the host must then not tick. Default false. */
  readonly controlsTime?: boolean | undefined;
  /** Its members run after each scene's, and its saves can be opened. */
  readonly game?: Game | undefined;
  /** The GPU for fire. Default: one of the viewer's own. */
  readonly requestDevice?: WorkbenchOptions['requestDevice'];
  /** Takes the keyboard at once, as a page that is only the viewer should. Default false. */
  readonly takesFocus?: boolean | undefined;
}

export interface Viewer {
  /** Runs a workbench operation, after the first project has opened, and shows its outcome. */
  readonly run: Workbench['run'];
  readonly stats: Readonly<ViewerStats>;
  /** Resolves when nothing is playing, running or waiting to be drawn. It rejects if the viewer could not start. */
  whenIdle(): Promise<void>;
  /** Takes the viewer off the page, and frees its worker and its graphics. */
  dispose(): void;
  [Symbol.dispose](): void;
}

const OPERATION = 'mountViewer';
const KEYS = ['scene', 'files', 'simulation', 'controlsTime', 'game', 'requestDevice', 'takesFocus'] as const;
const FIRST_SCENE = 'station-breach';
/** The least time between two looks at a host's world. */
const WATCH_MILLISECONDS = 25;
/** Reading a host's world takes at most one part in this of its thread. */
const WATCH_SHARE = 4;

function checkArguments(element: HTMLElement, options: ViewerOptions): void {
  const { scene, files, simulation, controlsTime } = requireOptions(OPERATION, options, KEYS);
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
    refuse('simulation must be an engine or a stack. For an AtmosSimulation, pass its world.');
  if (controlsTime && !simulation) refuse('controlsTime applies only to a simulation.');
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

async function start(session: Session, { scene, files, game }: ViewerOptions): Promise<void> {
  await session.connected;
  if (session.isHosted) {
    await session.refresh();
    return void watchHost(session);
  }
  const fallback = game?.id ?? FIRST_SCENE;
  const isOpen = await (files?.length
    ? session.files.openBytes(files)
    : session.files.openScene(scene ?? fallback));
  // The message stays up, over something to look at.
  if (!isOpen && (files?.length || scene !== undefined))
    await session.perform({ op: 'openScene', scene: fallback });
}

/** Fills an element with the viewer. Give the element a height. Its styles stay inside a shadow root. */
export function mountViewer(element: HTMLElement, options: ViewerOptions = {}): Viewer {
  checkArguments(element, options);
  const { simulation, game, requestDevice, controlsTime: keepsHistory } = options;
  const page = element.ownerDocument;
  const host = element.appendChild(page.createElement('orrery-viewer'));
  const shadow = host.attachShadow({ mode: 'open' });
  const sheet = new page.defaultView!.CSSStyleSheet();
  sheet.replaceSync(styles);
  shadow.adoptedStyleSheets = [sheet];
  const root = Object.assign(shadow.appendChild(page.createElement('div')), {
    className: 'viewer',
    tabIndex: -1,
  });

  const session = new Session({
    connect: (onLog) =>
      simulation || game || requestDevice
        ? connectHere({ simulation, game, requestDevice, keepsHistory }, onLog)
        : connectApart(onLog),
    extensions,
    isHosted: simulation !== undefined,
    onBusy: (isBusy) => host.toggleAttribute('data-busy', isBusy),
  });
  const ending = new AbortController();
  bindShortcuts(root, session, ending.signal);
  if (!session.isHosted) bindDropping(root, session, ending.signal);
  render(h(App, { session, width: root.clientWidth || Infinity }), root);
  if (options.takesFocus) root.focus();
  const started = session.activity.during(() => start(session, options));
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
