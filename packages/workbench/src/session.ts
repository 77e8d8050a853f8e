import { createDeviceProvider } from '@orrery/fire-gpu';
import { type Game, type Recording, type Simulation, Timeline, type TimelineOptions } from '@orrery/runtime';
import { refuse } from '@orrery/scenes/internal';
import { fileError, type WorkbenchFiles } from './files.js';
import { Log } from './log.js';
import type { Project } from './project/project.js';
import type { Means } from './project/rebuild.js';

export interface WorkbenchOptions {
  /** Without it, files go in and out as bytes only. */
  readonly files?: WorkbenchFiles | undefined;
  /** Called when a project first needs a GPU, and after each loss. Without it, fire is refused. */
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

/** What an operation that makes a file returns: the bytes, unless it was given a path. */
export interface FileResult {
  readonly byteLength: number;
  readonly path?: string;
  readonly bytes?: Uint8Array;
}

/** The state that operations share. */
export class Session implements Means {
  readonly options: WorkbenchOptions;
  readonly game: Game | undefined;
  readonly log: Log = new Log();
  openProject: Project | undefined;
  /** Rises whenever a project opens or closes. */
  projectId: number = 0;
  /** Rises with every change that the workbench makes. */
  revision: number = 0;

  constructor(options: WorkbenchOptions) {
    this.options = options;
    this.game = options.game;
  }

  get project(): Project {
    return (
      this.openProject ?? refuse('no project is open. Use openScene, openFile or createProject', 'no-project')
    );
  }

  readonly requestDevice: () => Promise<GPUDevice> = createDeviceProvider({
    requestDevice: () =>
      this.options.requestDevice?.() ?? refuse('fire needs WebGPU, and there is none here', 'no-gpu'),
    onDevice: (device) =>
      void device.lost.then(() =>
        this.log.write('warning', 'The GPU device was lost. Fire moves to a new one.'),
      ),
  });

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
