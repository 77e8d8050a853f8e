import type { Command, Data, Simulation } from '@orrery/runtime';
import type { PlayerCommand } from '../definitions.js';
import type { Rules } from '../protocol/rules.js';

/** In place of a command's number: `args` is a presence event. */
export const PRESENCE = -1;
/** In place of a player and of a command's number: `args` is a whole command of the server's. */
export const SERVER = -2;

/** One thing that the room has put into a tick. An input without `args` is a release. */
export type Entry = readonly [player: number, sequence: number, command: number, args?: Data];

/** What is new in one tick: first the room's own entries, then the players'. */
export interface Frame {
  readonly tick: number;
  readonly entries: readonly Entry[];
  /** Its size on the wire. */
  readonly bytes: number;
}

export interface Outcome {
  readonly applied: readonly Command[];
  readonly refused: readonly (readonly [entry: Entry, error: unknown])[];
}

export function isInput({ commands }: Rules, entry: Entry): boolean {
  return commands[entry[2]]?.[1] === 'input';
}

/** The inputs that are held once `entries` have come, in order of player and command. */
export function holdAfter(
  rules: Rules,
  before: readonly Entry[],
  entries: readonly Entry[],
): readonly Entry[] {
  let held = before;
  for (const entry of entries) {
    const [player, , command, args] = entry;
    if (command === PRESENCE) held = held.filter(([holder]) => holder !== player);
    if (!isInput(rules, entry)) continue;
    const others = held.filter((other) => other[0] !== player || other[2] !== command);
    held = args === undefined ? others : [...others, entry].sort((a, b) => a[0] - b[0] || a[2] - b[2]);
  }
  return held;
}

/** The ticks whose hashes are compared are the first of a match, and then the multiples of the interval. */
export function nextCheckAfter(tick: number, hashInterval: number): number {
  return tick - (tick % hashInterval) + hashInterval;
}

/** Turns frames into commands and ticks, in the same way on every peer. */
export class FrameRunner {
  /** True while the world is between two frames' states: during a frame, and after one that has thrown. */
  isMidFrame: boolean = false;
  readonly #simulation: Simulation;
  readonly #commands: readonly PlayerCommand[];
  /** So that an input which is held for many ticks is one object in a recording. */
  readonly #made = new WeakMap<Entry, readonly Command[]>();

  constructor(simulation: Simulation, commands: readonly PlayerCommand[]) {
    this.#simulation = simulation;
    this.#commands = commands;
  }

  /** Applies the room's entries, the held inputs and the actions, in that order, and ticks. */
  run(entries: readonly Entry[], held: readonly Entry[]): Outcome {
    const applied: Command[] = [];
    const refused: [Entry, unknown][] = [];
    const own = entries.filter((entry) => entry[2] < 0);
    const actions = entries.filter((entry) => this.#commands[entry[2]]?.role === 'action');
    this.isMidFrame = true;
    for (const entry of [...own, ...held, ...actions]) {
      for (const command of this.#commandsOf(entry, refused)) {
        try {
          this.#simulation.apply(command);
          applied.push(command);
        } catch (error) {
          refused.push([entry, error]);
        }
      }
    }
    this.#simulation.tick();
    this.isMidFrame = false;
    return { applied, refused };
  }

  #commandsOf(entry: Entry, refused: [Entry, unknown][]): readonly Command[] {
    const [player, , number, args] = entry;
    if (number === SERVER) return [args as unknown as Command];
    if (!this.#made.has(entry)) {
      const definitions = this.#commands.filter(({ role }, index) =>
        number === PRESENCE ? role === 'presence' : index === number,
      );
      try {
        this.#made.set(
          entry,
          definitions.map((definition) => definition.create({ player, args })),
        );
      } catch (error) {
        refused.push([entry, error]);
      }
    }
    return this.#made.get(entry) ?? [];
  }
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
