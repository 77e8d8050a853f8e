import { type Game, type Recording, type Simulation, Timeline, type TimelineOptions } from '@orrery/runtime';
import { type FileResult, type Plugin, refuse, type Workspace } from '@orrery/toolkit';
import { Revisions, type Tools } from '@orrery/toolkit/host';
import { fileError, type WorkbenchFiles } from './files.js';
import { Log } from './log.js';
import { Means } from './project/means.js';
import type { Project } from './project/project.js';

export interface WorkbenchOptions {
  /** What it knows of engines. */
  readonly plugins: readonly Plugin[];
  /** Without it, files go in and out as bytes only. */
  readonly files?: WorkbenchFiles | undefined;
  /**
   * Called when a project first needs a GPU, and after each loss. Default: the browser's, or Node's.
   *
   * Each device must pass the driver probe.
   */
  readonly requestDevice?: (() => Promise<GPUDevice>) | undefined;
  /** Its members run after each scene's, and its saves can be opened. */
  readonly game?: Game | undefined;
  /** A host's own world, as the first project. It stays the host's to tick and to dispose. */
  readonly simulation?: Simulation | undefined;
  /** Puts a timeline on `simulation`, which then refuses restores, and ticks while in the past. Default false. */
  readonly keepsHistory?: boolean | undefined;
  /** The memory cap of each project's timeline. Default 256 MiB. */
  readonly maxCheckpointBytes?: TimelineOptions['maxCheckpointBytes'];
  /** Ticks between the timeline's hashes, which bracket a divergence. Default: a simulated second's. */
  readonly hashInterval?: TimelineOptions['hashInterval'];
}

/** The state that operations share. */
export class Session implements Workspace {
  readonly options: WorkbenchOptions;
  readonly means: Means;
  readonly tools: Tools;
  readonly revisions: Revisions = new Revisions();
  readonly log: Log = new Log();
  openProject: Project | undefined;
  /** Rises whenever a project opens or closes. */
  projectId: number = 0;
  /** Rises with every change that the workbench makes. */
  revision: number = 0;

  constructor(options: WorkbenchOptions) {
    this.options = options;
    const { plugins, game, requestDevice } = options;
    this.means = new Means('Workbench', {
      plugins,
      game,
      requestDevice,
      warn: (message) => this.log.write('warning', message),
    });
    this.tools = this.means.tools;
  }

  get project(): Project {
    return (
      this.openProject ?? refuse('no project is open. Use openScene, openFile or createProject', 'no-project')
    );
  }

  createTimeline(simulation: Simulation, recording?: Recording): Timeline {
    const { maxCheckpointBytes, hashInterval = Math.ceil(simulation.info.tickRate) } = this.options;
    return new Timeline(simulation, { recording, maxCheckpointBytes, hashInterval });
  }

  /** Called only once the new project is whole, so that a failed open keeps the old one. */
  replaceProject(project: Project | undefined): void {
    this.openProject?.dispose();
    this.openProject = project;
    this.projectId++;
  }

  readFile(path: string): Uint8Array {
    try {
      return this.#files.read(path);
    } catch (error) {
      throw fileError('read', path, error);
    }
  }

  async deliver(bytes: Uint8Array, path: string | undefined): Promise<FileResult> {
    const { byteLength } = bytes;
    if (path === undefined) return { byteLength, bytes };
    await this.#files.write(path, bytes).catch((error) => {
      throw fileError('write', path, error);
    });
    return { byteLength, path };
  }

  get #files(): WorkbenchFiles {
    return this.options.files ?? refuse('this workbench has no files, so it takes no path', 'file-error');
  }
}
