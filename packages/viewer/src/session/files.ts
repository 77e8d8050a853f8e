import type { WorkbenchRequest } from '@orrery/workbench/core';
import { type Signal, signal } from '@preact/signals';
import type { Session } from './session.js';

export interface NamedFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

type Opening = WorkbenchRequest<'openScene' | 'openFile' | 'createProject'>;

const MAX_FILE_BYTES = 2 ** 30;
/** Of several files, the first to match is opened, and may refer to the others. */
const PRECEDENCE = [/\.orrery$/i, /\.json$/i, /\.(tmx|tmj|vox|txt)$/i, /(?:)/];

/** Opens projects, and hands out saves and replays. */
export class Files {
  /** What a Tiled or MagicaVoxel level becomes, or '' for its default. */
  readonly levelUse: Signal<string> = signal('');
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
    const starters = this.#session.parts.peek().all.flatMap(({ starter }) => starter ?? []);
    const scene = {
      description: 'Build on it with the tools.',
      members: starters.flatMap(({ members }) => members),
      setup: starters.flatMap(({ setup = [] }) => setup),
    };
    return this.#open('a new project', { op: 'createProject', scene });
  }

  /** The first file is the one to open. */
  openBytes([file, ...files]: readonly NamedFile[]): Promise<boolean> {
    const { name, bytes } = file!;
    const use = this.levelUse.peek();
    const simulation = use !== '' && /\.(tmx|tmj|vox)$/i.test(name) ? use : undefined;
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
