import type { Command } from '@orrery/runtime';
import type { PlayerCommand } from '../definitions.js';
import type { Started } from '../protocol/rules.js';
import { type Entry, holdAfter, isInput, PRESENCE, presenceOf, SERVER } from './frames.js';
import { type Failure, isBug } from './mistakes.js';

export interface Outcome {
  readonly held: readonly Entry[];
  readonly applied: readonly Command[];
  readonly failures: readonly Failure[];
  /** To call once the tick is confirmed. */
  readonly confirmations: readonly (() => void)[];
}

/** Turns frames into commands and ticks, in the same way on every peer. */
export class FrameRunner {
  /** True while the world is between two frames' states: during a frame, and after one that has thrown. */
  isMidFrame: boolean = false;
  readonly #game: Started;
  /** So that an input which is held for many ticks is parsed once, and is one object in a recording. */
  readonly #parsed = new WeakMap<Entry, Command | Failure>();
  #applied: Command[] = [];
  #failures: Failure[] = [];

  constructor(game: Started) {
    this.#game = game;
  }

  /** Releases the inputs that have ended, applies the room's entries, the held inputs and the actions, and ticks. */
  run(entries: readonly Entry[], before: readonly Entry[]): Outcome {
    const { rules, lock, simulation } = this.#game;
    const held = holdAfter(rules, before, entries);
    [this.#applied, this.#failures] = [[], []];
    this.isMidFrame = true;
    // Those of a tick that threw.
    lock.takeConfirmations();
    lock.run(() => {
      if (entries.length > 0) for (const entry of before) this.#releaseIfEnded(entry, entries, held);
      for (const entry of entries) if (entry[2] < 0) this.#applyRoomEntry(entry);
      for (const entry of held) if (entry[2] >= 0) this.#applyPlayerEntry(entry);
      for (const entry of entries) if (entry[2] >= 0 && !isInput(rules, entry)) this.#applyPlayerEntry(entry);
      simulation.tick();
    });
    this.isMidFrame = false;
    return {
      held,
      applied: this.#applied,
      failures: this.#failures,
      confirmations: lock.takeConfirmations(),
    };
  }

  #releaseIfEnded(input: Entry, entries: readonly Entry[], held: readonly Entry[]): void {
    const [player, , number] = input;
    const createRelease = this.#game.commands[number]?.createRelease;
    if (!createRelease) return;
    const has = (list: readonly Entry[], command: number): boolean =>
      list.some((entry) => entry[0] === player && entry[2] === command);
    if (has(entries, PRESENCE) || !has(held, number)) this.#apply(input, createRelease(player), false);
  }

  #applyRoomEntry(entry: Entry): void {
    if (entry[2] === SERVER) return void this.#apply(entry, entry[3] as unknown as Command, false);
    const { event, data } = presenceOf(entry)!;
    for (const definition of this.#game.commands) {
      if (definition.role !== 'presence') continue;
      const given = { player: entry[0], args: event, data };
      this.#apply(entry, definition.create(given), false);
    }
  }

  #applyPlayerEntry(entry: Entry): void {
    const definition = this.#game.commands[entry[2]];
    if (!definition || definition.role === 'presence') return;
    if (!this.#parsed.has(entry)) this.#parsed.set(entry, parse(definition, entry));
    const parsed = this.#parsed.get(entry)!;
    if ('error' in parsed) this.#failures.push(parsed);
    else this.#apply(entry, parsed, true);
  }

  #apply(entry: Entry, command: Command, mayRefuse: boolean): void {
    try {
      this.#game.simulation.apply(command);
      this.#applied.push(command);
    } catch (error) {
      this.#failures.push({ entry, key: command.type, error, isRefusal: mayRefuse && !isBug(error) });
    }
  }
}

function parse(definition: PlayerCommand, entry: Entry): Command | Failure {
  const given = { player: entry[0], args: entry[3] };
  try {
    return definition.createParsed?.(given) ?? definition.create(given);
  } catch (error) {
    return { entry, key: definition.key, error, isRefusal: true };
  }
}
