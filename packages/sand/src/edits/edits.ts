import { Random } from '@orrery/maths';
import {
  frozenCopy,
  OrreryError,
  requireArray,
  requireFunction,
  requireInteger,
  requireName,
  requireOptions,
  show,
  showChoices,
} from '@orrery/runtime/engine';
import type { SandRect } from '../cells/rect.js';
import type { Config } from '../config.js';
import { invalidConfig } from '../materials/material.js';
import type { Particles } from '../particles/particles.js';
import type { Grid } from '../storage/grid.js';
import { Editor, PAINTER_METHODS, type SandEditor } from './editor.js';
import type { Writer } from './writer.js';

/** An edit of your own. It is recorded as its key and arguments, and runs again on every peer and in replays. */
export interface SandEdit<Args = never> {
  readonly key: string;
  /** Checks arguments that may come from a file or a peer, and throws if they are wrong. */
  parse?(args: unknown): Args;
  /** If it throws, all that it did is undone. */
  apply(args: Args, editor: SandEditor): void;
}

export interface ScheduledEdit {
  /** It runs at the start of the tick that begins when `tickCount` is this. */
  readonly tick: number;
  /** The key of a registered edit, or the name of a built-in one such as `explode`. */
  readonly key: string;
  readonly args?: unknown;
}

export function defineEdit<Args = undefined>(edit: SandEdit<Args>): SandEdit<Args> {
  requireOptions('defineEdit', edit, ['key', 'parse', 'apply']);
  requireName('defineEdit', 'key', edit.key);
  requireFunction('defineEdit', 'apply', edit.apply);
  if (edit.parse !== undefined) requireFunction('defineEdit', 'parse', edit.parse);
  return edit;
}

export type EditMethods = ReadonlyMap<string, SandEdit<unknown>>;

/** The built-in edits and the registered ones, by key. */
export function collectEdits(operation: string, edits: readonly SandEdit<unknown>[]): EditMethods {
  const methods = new Map<string, SandEdit<unknown>>(
    PAINTER_METHODS.map((key) => [key, { key, apply: (args, editor) => editor[key](args as never) }]),
  );
  for (const edit of requireArray(operation, 'edits', edits, 0, 4096).map(defineEdit)) {
    if (methods.has(edit.key))
      throw invalidConfig(operation, `there is already an edit ${show(edit.key)}. Rename it.`);
    methods.set(edit.key, edit);
  }
  return methods;
}

const NOWHERE = { x: 0, y: 0, width: 0, height: 0 };
const MAX_SCHEDULED = 65_536;

/** Runs edits, each whole or not at all, and keeps those that wait for their tick. */
export class Edits {
  readonly methods: EditMethods;
  random: Random;
  /** By tick, and then in the order in which they came. */
  scheduled: readonly ScheduledEdit[] = [];
  /** Told of each blast of an edit that has succeeded. */
  onBlast: (blast: Editor['blasts'][number]) => void = () => {};
  #isRunning = false;
  readonly #grid: Grid;
  readonly #particles: Particles;
  readonly #writer: Writer;
  /** Scheduled edits whose arguments are known to fit a configuration. */
  readonly #checked = new WeakMap<ScheduledEdit, Config>();

  constructor(grid: Grid, particles: Particles, writer: Writer, methods: EditMethods) {
    this.#grid = grid;
    this.#particles = particles;
    this.#writer = writer;
    this.methods = methods;
    this.random = Random.create(grid.config.seed, 0x5a4d);
  }

  requireIdle(operation: string): void {
    if (!this.#isRunning) return;
    throw new OrreryError('busy', operation, 'an edit is running. Use its editor, or wait until it returns.');
  }

  /** A trial only finds out whether the edit throws. */
  run(key: string, args: unknown, mode: 'now' | 'trial' | 'scheduled' = 'now'): unknown {
    const method = this.methods.get(key);
    if (!method) {
      const problem = `there is no edit ${show(key)}. The edits are ${showChoices(this.methods.keys())}. List yours in the world's edits.`;
      throw new OrreryError('unknown-edit', 'edit', problem);
    }
    const { config } = this.#grid;
    const editor = this.#createEditor(config, config.extent, mode === 'scheduled');
    const particleCount = this.#particles.count;
    let isKept = false;
    this.#isRunning = true;
    try {
      const result = method.apply(method.parse ? method.parse(args) : args, editor);
      isKept = mode !== 'trial';
      return result;
    } finally {
      this.#isRunning = false;
      editor.close();
      if (isKept) {
        this.random = { ...editor.random };
        this.#writer.commit();
        for (const blast of editor.blasts) this.onBlast(blast);
      } else {
        this.#particles.count = particleCount;
        this.#writer.rollBack();
      }
    }
  }

  schedule(edit: ScheduledEdit): void {
    requireOptions('schedule', edit, ['tick', 'key', 'args']);
    const tick = requireInteger('schedule', 'tick', edit.tick, this.#grid.tickCount);
    if (this.scheduled.length >= MAX_SCHEDULED) {
      throw new OrreryError('limit-exceeded', 'schedule', `${MAX_SCHEDULED} edits are already waiting.`);
    }
    const copy = frozenCopy('schedule', 'edit', edit);
    // Refusing it now spares a fault in the tick that would run it.
    this.run(copy.key, copy.args, 'trial');
    this.#checked.set(copy, this.#grid.config);
    const place = this.scheduled.findLastIndex((other) => other.tick <= tick) + 1;
    this.scheduled = this.scheduled.toSpliced(place, 0, copy);
  }

  /** Throws if the arguments of a checkpoint's edit do not fit its configuration. Returns a frozen copy. */
  check(edit: ScheduledEdit, config: Config): ScheduledEdit {
    if (this.#checked.get(edit) === config) return edit;
    const copy = frozenCopy('schedule', 'edit', edit);
    const method = this.methods.get(copy.key)!;
    try {
      method.parse?.(copy.args);
    } catch (cause) {
      throw new OrreryError(
        'invalid-argument',
        copy.key,
        `the edit ${show(copy.key)} refuses its arguments.`,
        { cause },
      );
    }
    // A built-in edit checks its arguments before it reads a cell. A game's own needs the cells of its tick.
    if (PAINTER_METHODS.some((key) => key === copy.key))
      method.apply(copy.args, this.#createEditor(config, NOWHERE, true));
    this.#checked.set(copy, config);
    return copy;
  }

  runScheduled(): void {
    let due = 0;
    for (; (this.scheduled[due]?.tick ?? Infinity) <= this.#grid.tickCount; due++) {
      this.run(this.scheduled[due]!.key, this.scheduled[due]!.args, 'scheduled');
    }
    if (due > 0) this.scheduled = this.scheduled.slice(due);
  }

  #createEditor(config: Config, clip: SandRect, isScheduled: boolean): Editor {
    const options = { config, clip, isScheduled, random: { ...this.random } };
    return new Editor(this.#grid, this.#particles, this.#writer, options);
  }
}
