import type { WorkbenchRequest } from '@orrery/workbench';
import { type Signal, signal } from '@preact/signals';
import type { Session } from './session.js';

export interface NamedFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

export type LevelUse = 'default' | 'gas' | 'fire' | 'physics';

type Opening = WorkbenchRequest<'openScene' | 'openFile' | 'createProject'>;

const MAX_FILE_BYTES = 2 ** 30;
/** Of several files, the first to match is opened, and may refer to the others. */
const PRECEDENCE = [/\.orrery$/i, /\.json$/i, /\.(tmx|tmj|vox|txt)$/i, /(?:)/];

const STARTER = {
  description: 'A deck of air on a floor. Build on it with the tools.',
  members: [{ kind: 'atmos' }, { kind: 'physics' }],
  setup: [
    { op: 'addSimulation', flat: true },
    { op: 'addChunk', chunk: { x: 0, y: 0 } },
    { op: 'addChunk', chunk: { x: 1, y: 0 } },
    { op: 'editRegion', min: { x: 0, y: 0 }, max: { x: 31, y: 15 }, gases: 'air' },
    {
      op: 'addCollider',
      shape: { type: 'cuboid', size: { x: 34, y: 1, z: 18 } },
      position: { x: 16, y: -0.5, z: 8 },
    },
  ],
};

/** Opens projects, and hands out saves and replays. */
export class Files {
  /** What a Tiled or MagicaVoxel level becomes. */
  readonly levelUse: Signal<LevelUse> = signal('default');
  /** The name of what is being opened. */
  readonly opening: Signal<string | undefined> = signal();
  /** Set while the user is asked whether to give up their edits. */
  readonly confirmation: Signal<((isConfirmed: boolean) => void) | undefined> = signal();
  readonly #session: Session;

  constructor(session: Session) {
    this.#session = session;
  }

  openScene(scene: string): Promise<boolean> {
    return this.#open(scene, { op: 'openScene', scene });
  }

  createProject(): Promise<boolean> {
    return this.#open('a new project', { op: 'createProject', scene: STARTER });
  }

  /** The first file is the one to open. */
  openBytes([file, ...files]: readonly NamedFile[]): Promise<boolean> {
    const { name, bytes } = file!;
    const use = this.levelUse.peek();
    const simulation = use !== 'default' && /\.(tmx|tmj|vox)$/i.test(name) ? use : undefined;
    return this.#open(name, { op: 'openFile', name, bytes, files, simulation });
  }

  /** Files that the user has picked or dropped. */
  async openPicked(picked: readonly File[]): Promise<void> {
    const { messages, activity } = this.#session;
    const rank = ({ name }: File): number => PRECEDENCE.findIndex((pattern) => pattern.test(name));
    const read = async (file: File): Promise<NamedFile> => {
      const refuse = (problem: string): Promise<never> =>
        Promise.reject(new Error(`Cannot open ${file.name}: ${problem}.`));
      if (file.size > MAX_FILE_BYTES) return refuse('it is larger than 1 GiB');
      const buffer = await file.arrayBuffer().catch(() => refuse('it is a folder, or cannot be read'));
      return { name: file.name, bytes: new Uint8Array(buffer) };
    };
    if (picked.length === 0) return;
    try {
      await this.openBytes(
        await activity.during(() => Promise.all(picked.toSorted((a, b) => rank(a) - rank(b)).map(read))),
      );
    } catch (error) {
      messages.announce('error', (error as Error).message);
    }
  }

  async download(kind: 'save' | 'replay'): Promise<void> {
    const session = this.#session;
    const project = session.project.peek();
    const result =
      project && (await session.perform({ op: kind === 'save' ? 'saveCheckpoint' : 'saveReplay' }));
    if (!result) return;
    const stem = project.name.replace(/\.\w+$/, '');
    const detail = kind === 'save' ? `tick-${project.tick}` : project.timeline?.branch;
    const link = document.createElement('a');
    link.href = URL.createObjectURL(new Blob([result.bytes as Uint8Array<ArrayBuffer>]));
    link.download = `${`${stem}-${detail}`.replace(/[^\p{L}\p{N}._-]+/gu, '-')}.orrery`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    session.hasUnsavedEdits = false;
    session.messages.announce('info', `Downloaded ${link.download}.`);
  }

  async #open(name: string, request: Opening): Promise<boolean> {
    const session = this.#session;
    if (session.hasUnsavedEdits) {
      const isConfirmed = await new Promise<boolean>((resolve) => {
        this.confirmation.value = resolve;
      });
      this.confirmation.value = undefined;
      if (!isConfirmed) return false;
    }
    session.playback.pause();
    if (session.project.peek()) session.messages.dismiss();
    this.opening.value = name;
    const status = await session.perform(request as WorkbenchRequest<'openScene'>);
    if (this.opening.peek() === name) this.opening.value = undefined;
    return status !== undefined;
  }
}
