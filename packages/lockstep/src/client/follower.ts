import { formatHash } from '@orrery/maths';
import {
  type Checkpoint,
  type Difference,
  diffCheckpoints,
  hashCheckpoint,
  type Recording,
  type Simulation,
} from '@orrery/runtime';
import { decodeDelta } from '../match/deltas.js';
import { FrameRunner, type Outcome } from '../match/frame-runner.js';
import type { Entry, Frame } from '../match/frames.js';
import type { Failure } from '../match/mistakes.js';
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
  readonly outcome: Outcome;
  readonly checkpoint: Checkpoint;
}

interface FollowerHost {
  /** The tick to predict up to. */
  targetTick(): number;
  guess(tick: number, isFirst: boolean): readonly Entry[];
  ticked(tickCount: number): void;
  failed(tick: number, failure: Failure): void;
  /** The first states from which a checkpoint that has come might be completed. */
  freshWorlds(): Iterable<Checkpoint>;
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
  /** At `confirmedTick`. */
  held: readonly Entry[] = [];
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
    this.#runner = new FrameRunner(game);
    this.#recordings = new Recordings(maxRecordingBytes);
  }

  get predictedTicks(): number {
    return this.#guesses.length;
  }

  /** Starts a match from a first state or, without one, a new run of it from the last confirmed tick. */
  found(fresh: Checkpoint | undefined): void {
    const start = fresh ?? this.#confirmed ?? this.#simulation.captureCheckpoint();
    this.forgetQueue();
    this.#adopt(start, hashCheckpoint(start), fresh ? [] : this.held);
    this.receivedTick = start.tickCount;
  }

  /** The ticks after this one no longer count. */
  cutRecordingsAfter(tick: number): void {
    this.#recordings.cutAfter(tick);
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
        const { outcome, checkpoint } = this.#guesses.shift()!;
        this.#confirm(next, outcome, checkpoint);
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

  #restore(checkpoint: Checkpoint): void {
    this.#game.lock.run(() => this.#simulation.restoreCheckpoint(checkpoint));
  }

  #rollBack(): void {
    this.#restore(this.#confirmed!);
    this.#guesses = [];
    this.rollbacks++;
  }

  #run(frame: Frame): void {
    this.#confirm(frame, this.#runner.run(frame.entries, this.held), undefined);
    this.#host.ticked(frame.tick);
  }

  #predict(): void {
    const last = this.#guesses.at(-1);
    const tick = this.confirmedTick + this.#guesses.length + 1;
    const entries = this.#host.guess(tick, !last);
    this.#confirmed ??= this.#simulation.captureCheckpoint();
    let outcome: Outcome;
    try {
      outcome = this.#runner.run(entries, last?.outcome.held ?? this.held);
    } catch {
      this.#badGuessTick = this.confirmedTick;
      this.#rollBack();
      return;
    }
    this.#guesses.push({ entries, outcome, checkpoint: this.#simulation.captureCheckpoint() });
    this.#host.ticked(tick);
  }

  #confirm(frame: Frame, outcome: Outcome, checkpoint: Checkpoint | undefined): void {
    const { tick } = frame;
    this.#queue.shift();
    this.confirmedTick = tick;
    this.held = outcome.held;
    this.#confirmed = checkpoint;
    this.#recordings.addTick(outcome.applied);
    if (tick % this.hashInterval === 0) {
      this.#confirmed ??= this.#simulation.captureCheckpoint();
      const hash = hashCheckpoint(this.#confirmed);
      this.checks.set(tick, { checkpoint: this.#confirmed, hash });
      this.#recordings.addCheck(this.#confirmed, hash);
      this.#host.checked(tick, hash);
    }
    for (const failure of outcome.failures) this.#host.failed(tick, failure);
    for (const confirm of outcome.confirmations) confirm();
  }

  #load({ header, bytes }: Load): void {
    const own = this.checks.get(header.tickCount)?.checkpoint;
    let checkpoint: Checkpoint;
    try {
      checkpoint = this.#complete(bytes, header.hash);
      this.#adopt(checkpoint, hashCheckpoint(checkpoint), header.held, header.desync?.agreedTickCount);
    } catch {
      this.forgetQueue();
      this.#host.unloadable();
      return;
    }
    this.#host.loaded(header, header.desync && own ? diffCheckpoints(checkpoint, own) : []);
  }

  /** It may come from another player. The hash is the one on which the room has settled. */
  #complete(bytes: Uint8Array, hash: string): Checkpoint {
    const delta = decodeDelta(bytes);
    for (const fresh of this.#host.freshWorlds()) {
      const checkpoint = delta.complete(fresh);
      if (formatHash(hashCheckpoint(checkpoint)) === hash) return checkpoint;
    }
    throw new Error('another state');
  }

  #adopt(checkpoint: Checkpoint, hash: bigint, held: readonly Entry[], wrongAfter?: number): void {
    this.#restore(checkpoint);
    this.confirmedTick = checkpoint.tickCount;
    this.#confirmed = checkpoint;
    this.held = held;
    this.#guesses = [];
    this.checks.clear();
    this.checks.set(checkpoint.tickCount, { checkpoint, hash });
    if (wrongAfter !== undefined) this.#recordings.cutAfter(wrongAfter);
    this.#recordings.begin(checkpoint, hash);
  }
}
