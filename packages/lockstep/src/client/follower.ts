import { formatHash } from '@orrery/maths';
import {
  type Checkpoint,
  type Difference,
  diffCheckpoints,
  hashCheckpoint,
  type Recording,
  type Simulation,
} from '@orrery/runtime';
import { decodeSave } from '@orrery/serialization';
import { type Entry, type Frame, FrameRunner, holdAfter, type Outcome } from '../match/frames.js';
import { Recordings } from '../match/recordings.js';
import type { StateHeader } from '../protocol/messages.js';
import type { Started } from '../protocol/rules.js';

/** A checkpoint that has come, and waits its turn among the frames. */
interface Load {
  readonly header: StateHeader;
  readonly bytes: Uint8Array;
}

interface Guess {
  readonly entries: readonly Entry[];
  readonly held: readonly Entry[];
  readonly outcome: Outcome;
  readonly checkpoint: Checkpoint;
}

interface FollowerHost {
  /** The tick to predict up to. */
  targetTick(): number;
  guess(tick: number, isFirst: boolean): readonly Entry[];
  ticked(tickCount: number): void;
  refused(tick: number, entry: Entry, error: unknown): void;
  checked(tickCount: number, hash: bigint): void;
  loaded(header: StateHeader, differences: readonly Difference[]): void;
  unloadable(): void;
}

// Only a player's own commands are ever guessed, and their numbers tell them apart.
function isSame(guessed: readonly Entry[], entries: readonly Entry[]): boolean {
  return (
    guessed.length === entries.length &&
    guessed.every(([player, sequence], i) => entries[i]![0] === player && entries[i]![1] === sequence)
  );
}

/** Keeps a client's world in step: it runs what the room has confirmed, predicts beyond that, and rolls back. */
export class Follower {
  confirmedTick: number;
  /** The last frame that has come. */
  receivedTick: number;
  hashInterval: number = 1;
  rollbacks: number = 0;
  /** The checked ticks that the room may still ask about, in order. */
  readonly checks: Map<number, { readonly checkpoint: Checkpoint; readonly hash: bigint }> = new Map();
  readonly #game: Started;
  readonly #simulation: Simulation;
  readonly #host: FollowerHost;
  readonly #runner: FrameRunner;
  readonly #recordings: Recordings;
  #queue: (Frame | Load)[] = [];
  #held: readonly Entry[] = [];
  /** The state at `confirmedTick`. It may be missing only while the world is in that state. */
  #confirmed: Checkpoint | undefined;
  #guesses: Guess[] = [];
  /** Set when a predicted tick has thrown. The truth may not, so prediction only pauses. */
  #badGuessTick: number | undefined;

  constructor(game: Started, maxRecordingBytes: number, host: FollowerHost) {
    this.confirmedTick = this.receivedTick = game.initial.tickCount;
    this.#game = game;
    this.#simulation = game.simulation;
    this.#host = host;
    this.#runner = new FrameRunner(game.simulation, game.commands);
    this.#recordings = new Recordings(maxRecordingBytes);
  }

  get predictedTicks(): number {
    return this.#guesses.length;
  }

  /** Starts a match from this client's own first state. */
  found(): void {
    const { initial } = this.#game;
    this.forgetQueue();
    this.#adopt(initial, hashCheckpoint(initial), []);
    this.receivedTick = initial.tickCount;
  }

  forgetQueue(): void {
    this.#queue = [];
  }

  addFrame(frame: Frame): void {
    this.#queue.push(frame);
    this.receivedTick = frame.tick;
  }

  addState(header: StateHeader, bytes: Uint8Array): void {
    this.#queue.push({ header, bytes });
    this.receivedTick = header.tickCount;
  }

  forgetChecksBefore(tick: number): void {
    for (const checked of this.checks.keys()) {
      if (checked >= tick) break;
      this.checks.delete(checked);
    }
  }

  toRecordings(): Recording[] {
    if (!this.#runner.isMidFrame) this.#confirmed ??= this.#simulation.captureCheckpoint();
    return this.#recordings.toRecordings(this.#confirmed && hashCheckpoint(this.#confirmed));
  }

  /** Does all that can be done. It pauses before each tick, and anything may have come by the time it goes on. */
  *advance(): Generator<void, void, void> {
    for (;;) {
      const next = this.#queue[0];
      if (next && 'header' in next) {
        // With its frames at hand, the world is never seen to jump back.
        if (this.receivedTick < next.header.throughTick) return;
        this.#queue.shift();
        this.#load(next);
      } else if (next && this.#guesses[0] && isSame(this.#guesses[0].entries, next.entries)) {
        const { held, outcome, checkpoint } = this.#guesses.shift()!;
        this.#confirm(next, held, outcome, checkpoint);
      } else if (next) {
        if (this.#guesses.length > 0) this.#rollBack();
        yield;
        if (this.#queue[0] === next) this.#run(next);
      } else {
        if (!this.#canPredict()) return;
        yield;
        if (this.#queue.length === 0 && this.#canPredict()) this.#predict();
      }
    }
  }

  #canPredict(): boolean {
    const isPaused = this.#badGuessTick === this.confirmedTick;
    return !isPaused && this.confirmedTick + this.#guesses.length < this.#host.targetTick();
  }

  #rollBack(): void {
    this.#simulation.restoreCheckpoint(this.#confirmed!);
    this.#guesses = [];
    this.rollbacks++;
  }

  #run(frame: Frame): void {
    const held = holdAfter(this.#game.rules, this.#held, frame.entries);
    this.#confirm(frame, held, this.#runner.run(frame.entries, held), undefined);
    this.#host.ticked(frame.tick);
  }

  #predict(): void {
    const last = this.#guesses.at(-1);
    const tick = this.confirmedTick + this.#guesses.length + 1;
    const entries = this.#host.guess(tick, !last);
    const held = holdAfter(this.#game.rules, last?.held ?? this.#held, entries);
    this.#confirmed ??= this.#simulation.captureCheckpoint();
    let outcome: Outcome;
    try {
      outcome = this.#runner.run(entries, held);
    } catch {
      this.#badGuessTick = this.confirmedTick;
      this.#rollBack();
      return;
    }
    this.#guesses.push({ entries, held, outcome, checkpoint: this.#simulation.captureCheckpoint() });
    this.#host.ticked(tick);
  }

  #confirm(frame: Frame, held: readonly Entry[], outcome: Outcome, checkpoint: Checkpoint | undefined): void {
    const { tick } = frame;
    this.#queue.shift();
    this.confirmedTick = tick;
    this.#held = held;
    this.#confirmed = checkpoint;
    this.#recordings.addTick(outcome.applied, frame.bytes);
    if (tick % this.hashInterval === 0) {
      this.#confirmed ??= this.#simulation.captureCheckpoint();
      const hash = hashCheckpoint(this.#confirmed);
      this.checks.set(tick, { checkpoint: this.#confirmed, hash });
      this.#recordings.addCheck(this.#confirmed, hash);
      this.#host.checked(tick, hash);
    }
    for (const [entry, error] of outcome.refused) this.#host.refused(tick, entry, error);
  }

  #load({ header, bytes }: Load): void {
    const own = this.checks.get(header.tickCount)?.checkpoint;
    let checkpoint: Checkpoint;
    try {
      checkpoint = decodeSave(bytes, { maxBytes: 512 * 2 ** 20 }).checkpoint;
      // It may come from another player. The hash is the one on which the room has settled.
      const hash = hashCheckpoint(checkpoint);
      if (formatHash(hash) !== header.hash) throw new Error('another state');
      this.#adopt(checkpoint, hash, header.held, header.desync?.agreedTickCount);
    } catch {
      this.forgetQueue();
      this.#host.unloadable();
      return;
    }
    this.#host.loaded(header, header.desync && own ? diffCheckpoints(checkpoint, own) : []);
  }

  #adopt(checkpoint: Checkpoint, hash: bigint, held: readonly Entry[], wrongAfter?: number): void {
    this.#simulation.restoreCheckpoint(checkpoint);
    this.confirmedTick = checkpoint.tickCount;
    this.#confirmed = checkpoint;
    this.#held = held;
    this.#guesses = [];
    this.checks.clear();
    this.checks.set(checkpoint.tickCount, { checkpoint, hash });
    if (wrongAfter !== undefined) this.#recordings.cutAfter(wrongAfter);
    this.#recordings.begin(checkpoint, hash);
  }
}
