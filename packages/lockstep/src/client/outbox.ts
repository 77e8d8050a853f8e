import type { Data } from '@orrery/runtime';
import { type Entry, isInput } from '../match/frames.js';
import { needsOwnTick } from '../match/presses.js';
import { decode, encode } from '../protocol/codec.js';
import type { ClientMessage } from '../protocol/messages.js';
import type { Rules } from '../protocol/rules.js';

/** Confirmed actions are kept for this long, to send again if a crash of the server undoes their ticks. */
const RESEND_SECONDS = 30;

interface Pending {
  readonly tick: number;
  readonly entry: Entry;
}

interface InputValue {
  readonly args: Data | undefined;
  readonly text: string;
}

const released: InputValue = { args: undefined, text: '' };

/** A player's commands, from the call that makes each until a frame confirms it. */
export class Outbox {
  /** The last tick that input has been sent for. */
  throughTick: number = -1;
  readonly #rules: Rules;
  readonly #send: (message: ClientMessage) => void;
  /** For each input: what the room was last told on this connection, and then the values that wait for a tick. */
  readonly #inputs = new Map<number, InputValue[]>();
  #actions: { readonly command: number; readonly args: Data | undefined }[] = [];
  #pending: Pending[] = [];
  /** As text, whose size the room limits. */
  #confirmed: { readonly tick: number; readonly text: string }[] = [];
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
    const text = args === undefined ? '' : encode(args);
    const values = this.#inputs.get(command) ?? [released];
    this.#inputs.set(command, values);
    const [before, last] = [values.at(-2), values.at(-1)!];
    if (text === last.text) return;
    if (before && !needsOwnTick(before.args, last.args, args, values.length - 1)) values.pop();
    if (text !== values.at(-1)!.text) values.push({ args, text });
  }

  addAction(command: number, args: Data | undefined): void {
    this.#actions.push({ command, args });
  }

  /** After a welcome. An action that the room has not taken is sent again, and one that it has is not. */
  restart(player: number, accepted: number, isSameSeat: boolean): void {
    const sent = [
      ...this.#confirmed.map(({ tick, text }) => ({ tick, entry: decode(text, Infinity) as Entry })),
      ...this.#pending,
    ];
    const lost = sent.filter(({ entry }) => entry[1] > accepted && !isInput(this.#rules, entry));
    if (isSameSeat)
      this.#actions.unshift(...lost.map(({ entry: [, , command, args] }) => ({ command, args })));
    this.#confirmed = isSameSeat
      ? this.#confirmed.filter((_, index) => sent[index]!.entry[1] <= accepted)
      : [];
    this.#pending = [];
    for (const [command, values] of this.#inputs) {
      const latest = values.at(-1)!;
      this.#inputs.set(command, latest.args === undefined ? [released] : [released, latest]);
    }
    this.#player = player;
    this.#sequence = Math.max(this.#sequence, accepted);
    this.#toldTick = -1;
  }

  /** Closes the ticks up to `tick`. What is new goes into the last of them, since the others may be over. */
  advanceTo(tick: number, maxPending: number): void {
    if (tick > this.throughTick) {
      this.throughTick = tick;
      for (const [command, values] of this.#inputs) {
        if (values.length < 2 || this.#pending.length >= maxPending) continue;
        values.shift();
        this.#post(command, values[0]!.args);
      }
      for (const { command, args } of this.#actions.splice(0, maxPending - this.#pending.length))
        this.#post(command, args);
    }
    if (this.#toldTick < this.throughTick) this.#send(['to', this.throughTick]);
    this.#toldTick = this.throughTick;
  }

  /** The frame of `tick` holds this command, so the room is done with it and with all before it. */
  acknowledge(tick: number, entry: Entry): void {
    this.#pending = this.#pending.filter((pending) => pending.entry[1] > entry[1]);
    if (isInput(this.#rules, entry)) return;
    this.#confirmed.push({ tick, text: encode(entry) });
    while (this.#confirmed[0]!.tick < tick - RESEND_SECONDS * this.#rules.tickRate) this.#confirmed.shift();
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
