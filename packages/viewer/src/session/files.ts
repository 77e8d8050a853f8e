import { decodeText, parseJson } from '@orrery/runtime/text';
import type { WorkbenchRequest } from '@orrery/workbench/core';
import { type Signal, signal } from '@preact/signals';
import type { Session } from './session.js';

export interface NamedFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

type Opening = WorkbenchRequest<'openScene' | 'openFile' | 'createProject'>;

type Choice = 'keep' | 'save' | 'discard';

const MAX_FILE_BYTES = 2 ** 30;
/** Of several files, the first to match is opened, and may refer to the others. */
const PRECEDENCE = [/\.orrery$/i, /\.(json|world)$/i, /\.(tmx|tmj|vox|txt)$/i, /(?:)/];
const SAVING = { save: 'saveCheckpoint', replay: 'saveReplay', project: 'saveProject' } as const;

/** Tiled saves tilesets, templates and maps as `.json` too, and marks each with its `type`. */
function rankOf({ name, bytes }: NamedFile): number {
  const rank = PRECEDENCE.findIndex((pattern) => pattern.test(name));
  if (!/\.json$/i.test(name)) return rank;
  try {
    const reader = {
      operation: 'openFile',
      subject: name,
      code: 'invalid-argument',
      maxLength: MAX_FILE_BYTES,
    };
    const { type, tilecount } = parseJson(decodeText(bytes, reader), reader) as Record<string, unknown>;
    const isPart = type === 'tileset' || type === 'template' || tilecount !== undefined;
    return rank + (isPart ? 2 : type === 'map' ? 1 : 0);
  } catch {
    // Opening it gives the reason.
    return rank;
  }
}

/** Opens projects, and hands out saves and replays. */
export class Files {
  /** What a Tiled or MagicaVoxel level becomes, or '' for its default. */
  readonly levelUse: Signal<string> = signal('');
  /** The name of what is being opened. */
  readonly opening: Signal<string | undefined> = signal();
  /** Set while the user is asked what to do with the unsaved edits of these branches. */
  readonly question: Signal<
    { readonly branches: readonly string[]; answer(choice: Choice): void } | undefined
  > = signal();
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
    const read = async (file: File): Promise<NamedFile> => {
      const refuse = (problem: string): Promise<never> =>
        Promise.reject(new Error(`Cannot open ${file.name}: ${problem}.`));
      if (file.size > MAX_FILE_BYTES) return refuse('it is larger than 1 GiB');
      const buffer = await file.arrayBuffer().catch(() => refuse('it is a folder, or cannot be read'));
      return { name: file.name, bytes: new Uint8Array(buffer) };
    };
    if (picked.length === 0) return;
    try {
      const files = await activity.during(() => Promise.all(picked.map(read)));
      const ranks = new Map(files.map((file) => [file, files.length > 1 ? rankOf(file) : 0]));
      await this.openBytes(files.toSorted((a, b) => ranks.get(a)! - ranks.get(b)!));
    } catch (error) {
      messages.announce('error', (error as Error).message);
    }
  }

  /** Returns whether it succeeded. */
  async download(kind: keyof typeof SAVING): Promise<boolean> {
    const session = this.#session;
    const project = session.project.peek();
    const result = project && (await session.perform({ op: SAVING[kind] }));
    if (!result) return false;
    session.editCount.value++;
    const stem = project.name.replace(/\.\w+$/, '');
    const detail = { save: `tick-${result.tick}`, replay: result.branch, project: 'project' }[kind];
    const link = document.createElement('a');
    link.href = URL.createObjectURL(new Blob([result.bytes as Uint8Array<ArrayBuffer>]));
    link.download = `${`${stem}-${detail}`.replace(/[^\p{L}\p{N}._-]+/gu, '-')}.orrery`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    session.messages.announce('info', `Downloaded ${link.download}.`);
    return true;
  }

  async #open(name: string, request: Opening): Promise<boolean> {
    const session = this.#session;
    const { branches = [] } = (session.project.peek() && (await session.read({ op: 'listUnsaved' }))) ?? {};
    if (branches.length > 0) {
      const choice = await new Promise<Choice>((answer) => {
        this.question.value = { branches, answer };
      });
      this.question.value = undefined;
      if (choice === 'keep' || (choice === 'save' && !(await this.download('project')))) return false;
    }
    session.playback.pause();
    if (session.project.peek()) session.messages.dismiss();
    this.opening.value = name;
    const status = await session.perform(request as WorkbenchRequest<'openScene'>);
    if (this.opening.peek() === name) this.opening.value = undefined;
    return status !== undefined;
  }
}
