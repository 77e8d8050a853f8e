import { isOrreryError } from '@orrery/runtime';
import {
  isRecord,
  Listeners,
  OrreryError,
  requireFunction,
  requireOptions,
  requireSchema,
  restate,
  show,
} from '@orrery/runtime/engine';
import { refuse } from '@orrery/toolkit';
import { schemaOf } from '@orrery/toolkit/host';
import { flag, name } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { type LogEntry, notify } from './log.js';
import { createCatalogue, type EditExtras, type Entry, type Operations } from './operations/catalogue.js';
import { type Status, statusOf } from './operations/status.js';
import { Project } from './project/project.js';
import { Session, type WorkbenchOptions } from './session.js';

export type OperationName = keyof Operations;

type ArgumentsOf<Op extends OperationName> = Parameters<Operations[Op]> extends [infer Args] ? Args : unknown;

/** An operation's name and arguments. */
export type WorkbenchRequest<Op extends OperationName = OperationName> = {
  [Name in Op]: { readonly op: Name } & EditExtras & ArgumentsOf<Name>;
}[Op];

export type WorkbenchResult<Op extends OperationName> = Awaited<ReturnType<Operations[Op]>>;

const MAX_LOGGED_LENGTH = 200;

const extrasSchema = (): z.ZodMiniType<EditExtras> =>
  z.object({ label: z.optional(name()), startsBranch: flag(), undoGroup: z.optional(z.string()) });

function describeArguments(args: unknown): string {
  const text = JSON.stringify(args, (_, value) =>
    typeof value === 'bigint' || ArrayBuffer.isView(value) || value?.length > MAX_LOGGED_LENGTH
      ? show(value)
      : value,
  );
  return text.length > MAX_LOGGED_LENGTH ? `${text.slice(0, MAX_LOGGED_LENGTH)}…` : text;
}

/**
 * One project, and every operation on it. Requests and results are structured-cloneable data.
 *
 * A request that fails changes nothing, except that a run keeps the ticks that it has completed. Opening replaces
 * the project only once the new one is whole.
 *
 * - An edit's `label` rewinds, branches and is saved with the world. Undo keeps up to 1,000 steps.
 * - Every save holds the probes, and carries its scene file and levels. A project file is a replay of the present
 *   branch, with the other branches in its metadata; `openFile` with `branch` opens one of them alone.
 * - A save is opened by building its scene again. One that has no scene gets the engines that it lists, and a
 *   game's own members from the game.
 * - For gas, `renderSlice` defaults to the plane with the most open voxels.
 * - In a CSV file each heading ends with its unit, and one that starts like a formula gets a leading apostrophe,
 *   so that spreadsheets keep it as text. The file has a byte-order mark only if a heading is not ASCII.
 * - Solvers are code, so no operation adds or removes one. None puts a chunk to sleep or sets a wind either: both
 *   follow from the gas.
 */
export class Workbench {
  readonly #session: Session;
  readonly #catalogue: Readonly<Record<string, Entry>>;
  readonly #changeListeners = new Listeners<(status: Status) => void>();
  #queue: Promise<unknown> = Promise.resolve();
  #isDisposed = false;

  constructor(options: WorkbenchOptions) {
    const keys = [
      'plugins',
      'files',
      'requestDevice',
      'game',
      'simulation',
      'keepsHistory',
      'maxCheckpointBytes',
      'hashInterval',
    ] as const;
    const { simulation, keepsHistory } = requireOptions('Workbench', options, keys);
    this.#session = new Session(options);
    this.#catalogue = createCatalogue(this.#session.tools);
    if (simulation === undefined) return;
    requireFunction('Workbench', 'simulation.tick', simulation?.tick);
    if (!simulation.info)
      throw new OrreryError(
        'invalid-argument',
        'Workbench',
        'simulation has no info. For an AtmosSimulation, pass its world.',
      );
    const timeline = keepsHistory ? this.#session.createTimeline(simulation) : undefined;
    this.#session.replaceProject(
      new Project({ name: "the host's world", simulation, timeline, isHosted: true }, this.#session.tools),
    );
  }

  /** Runs an operation once the earlier ones have ended. One that fails is logged, and rejects with a `code`. */
  run<Op extends OperationName>(
    request: { readonly op: Op } & WorkbenchRequest<Op>,
  ): Promise<WorkbenchResult<Op>> {
    const result = this.#queue.then(() => this.#execute(request));
    this.#queue = result.catch(() => undefined);
    return result as Promise<WorkbenchResult<Op>>;
  }

  /** Hears each entry as it is written. Returns the function that unsubscribes. */
  onLog(listener: (entry: LogEntry) => void): () => void {
    requireFunction('onLog', 'the listener', listener);
    return this.#session.log.listeners.add(listener);
  }

  /** Hears after each operation that may have changed the project. Returns the function that unsubscribes. */
  onChange(listener: (status: Status) => void): () => void {
    requireFunction('onChange', 'the listener', listener);
    return this.#changeListeners.add(listener);
  }

  /** Closes the project once the operations asked for so far have ended. A host's world is left as it is. */
  async dispose(): Promise<void> {
    this.#queue = this.#queue.then(() => {
      this.#isDisposed = true;
      this.#session.replaceProject(undefined);
    });
    await this.#queue;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose();
  }

  async #execute(request: unknown): Promise<unknown> {
    const session = this.#session;
    const { op, label, startsBranch, undoGroup, ...given } = isRecord(request)
      ? request
      : ({} as Record<string, unknown>);
    const entry =
      typeof op === 'string' && Object.hasOwn(this.#catalogue, op) ? this.#catalogue[op] : undefined;
    try {
      if (this.#isDisposed) refuse('this workbench has been disposed. Create a new one', 'disposed');
      if (!entry) {
        const problem =
          op === undefined ? 'a request is an object with an "op"' : `there is no operation ${show(op)}`;
        refuse(`${problem}. listOperations lists them`, 'unknown-operation');
      }
      const args = requireSchema('run', '', given, schemaOf(entry.operation));
      const extras = requireSchema('run', '', { label, startsBranch, undoGroup }, extrasSchema());
      const stray = Object.entries(extras).find(([, value]) => value !== undefined);
      if (stray && entry.effect !== 'edit')
        refuse(`only an edit takes ${stray[0] === 'label' ? 'a label' : stray[0]}`);
      return await this.#perform(op as string, entry, args, extras);
    } catch (cause) {
      // Whatever else is thrown comes from a game's own code.
      const problem = String((cause as Error)?.message ?? cause);
      const known = isOrreryError(cause) ? cause : new OrreryError('failed', 'operation', problem, { cause });
      const error = restate(known, { operation: entry ? (op as string) : 'run' });
      session.log.write('error', error.message);
      throw error;
    }
  }

  async #perform(op: string, { effect, run }: Entry, args: unknown, extras: EditExtras): Promise<unknown> {
    const session = this.#session;
    if (effect === 'read') return run(args as never, session, extras);
    // Before the run, so that a status in the result has it. A run that fails may have ticked first.
    session.revision++;
    try {
      const result = await run(args as never, session, extras);
      if (effect === 'edit') session.log.write('info', `${op} ${describeArguments(args)}`);
      return result;
    } finally {
      session.openProject?.probes.sample();
      notify(this.#changeListeners, statusOf(session));
    }
  }
}
