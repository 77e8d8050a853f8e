import type { Data } from '@orrery/runtime';
import { type Entry, isInput } from '../match/frames.js';
import { encode } from '../protocol/codec.js';
import type { ClientMessage } from '../protocol/messages.js';
import type { Rules } from '../protocol/rules.js';

interface Pending {
  readonly tick: number;
  readonly entry: Entry;
}

/** A player's commands, from the call that makes each until a frame confirms it. */
export class Outbox {
  /** The last tick that input has been sent for. */
  throughTick: number = -1;
  readonly #rules: Rules;
  readonly #send: (message: ClientMessage) => void;
  readonly #inputs = new Map<number, { readonly args: Data | undefined; readonly text: string }>();
  /** What the room was last told of each input, on this connection. */
  readonly #sentInputs = new Map<number, string>();
  #actions: { readonly command: number; readonly args: Data | undefined }[] = [];
  #pending: Pending[] = [];
  #sequence = 0;
  #player = 0;
  #toldTick = -1;

  constructor(rules: Rules, send: (message: ClientMessage) => void) {
    this.#rules = rules;
    this.#send = send;
  }

  get size(): number {
    return this.#actions.length + this.#pending.length;
  }

  setInput(command: number, args: Data | undefined): void {
    this.#inputs.set(command, { args, text: args === undefined ? '' : encode(args) });
  }

  addAction(command: number, args: Data | undefined): void {
    this.#actions.push({ command, args });
  }

  /** After a welcome. An action that the room has not taken is sent again, and one that it has is not. */
  restart(player: number, accepted: number, isSameSeat: boolean): void {
    const lost = this.#pending.filter(({ entry }) => entry[1] > accepted && !isInput(this.#rules, entry));
    if (isSameSeat)
      this.#actions.unshift(...lost.map(({ entry: [, , command, args] }) => ({ command, args })));
    else this.throughTick = -1;
    this.#pending = [];
    this.#sentInputs.clear();
    this.#player = player;
    this.#sequence = Math.max(this.#sequence, accepted);
    this.#toldTick = -1;
  }

  /** Closes the ticks up to `tick`. What is new goes into the last of them, since the others may be over. */
  advanceTo(tick: number, maxPending: number): void {
    if (tick > this.throughTick) {
      this.throughTick = tick;
      for (const [command, { args, text }] of this.#inputs) {
        if (text === (this.#sentInputs.get(command) ?? '') || this.#pending.length >= maxPending) continue;
        this.#sentInputs.set(command, text);
        this.#post(command, args);
      }
      for (const { command, args } of this.#actions.splice(0, maxPending - this.#pending.length))
        this.#post(command, args);
    }
    if (this.#toldTick < this.throughTick) this.#send(['to', this.throughTick]);
    this.#toldTick = this.throughTick;
  }

  /** A frame holds this command, so the room is done with it and with all before it. */
  acknowledge(sequence: number): void {
    this.#pending = this.#pending.filter(({ entry }) => entry[1] > sequence);
  }

  /** Takes out a command that the room has refused. */
  withdraw(sequence: number): Entry | undefined {
    const at = this.#pending.findIndex(({ entry }) => entry[1] === sequence);
    return at < 0 ? undefined : this.#pending.splice(at, 1)[0]!.entry;
  }

  /** What a tick is expected to hold. The first unconfirmed one also gets the commands that have come too late. */
  entriesFor(tick: number, isFirst: boolean): Entry[] {
    return this.#pending.flatMap((each) =>
      each.tick === tick || (isFirst && each.tick < tick) ? [each.entry] : [],
    );
  }

  #post(command: number, args: Data | undefined): void {
    const [sequence, tick] = [++this.#sequence, this.throughTick];
    const rest: [Data?] = args === undefined ? [] : [args];
    this.#pending.push({ tick, entry: [this.#player, sequence, command, ...rest] });
    this.#send(['do', sequence, tick, command, ...rest]);
  }
}
