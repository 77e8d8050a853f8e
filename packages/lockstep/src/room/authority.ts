import { formatHash } from '@orrery/maths';
import { type Checkpoint, hashCheckpoint, type Recording, type Simulation } from '@orrery/runtime';
import { type Entry, type Frame, FrameRunner } from '../match/frames.js';
import { Recordings } from '../match/recordings.js';
import type { Started } from '../protocol/rules.js';

/** The room's own copy of the world, which runs confirmed ticks only. */
export class Authority<World extends Simulation = Simulation> {
  readonly game: Started<World>;
  readonly #runner: FrameRunner;
  readonly #recordings: Recordings;
  #isReady = true;
  #failure: { readonly cause: unknown } | undefined;

  constructor(game: Started<World>, maxRecordingBytes: number) {
    this.game = game;
    this.#runner = new FrameRunner(game.simulation, game.commands);
    this.#recordings = new Recordings(maxRecordingBytes);
    this.#recordings.begin(game.initial, hashCheckpoint(game.initial));
    this.#awaitReady();
  }

  /** False while the last tick is still running on a GPU. Throws if that has failed. */
  get isReady(): boolean {
    if (this.#failure) throw this.#failure.cause;
    return this.#isReady;
  }

  run(frame: Frame, held: readonly Entry[]): void {
    this.#recordings.addTick(this.#runner.run(frame.entries, held).applied, frame.bytes);
    this.#awaitReady();
  }

  /** The present state and its hash, which also goes into the recording. */
  check(): { readonly checkpoint: Checkpoint; readonly hash: string } {
    const checkpoint = this.game.simulation.captureCheckpoint();
    const hash = hashCheckpoint(checkpoint);
    if (checkpoint.tickCount > this.game.initial.tickCount) this.#recordings.addCheck(checkpoint, hash);
    return { checkpoint, hash: formatHash(hash) };
  }

  toRecordings(): Recording[] {
    const isIntact = !this.#failure && !this.#runner.isMidFrame;
    return this.#recordings.toRecordings(isIntact ? this.game.simulation.computeStateHash() : undefined);
  }

  #awaitReady(): void {
    const ready = this.game.simulation.whenReady?.();
    this.#isReady = ready === undefined;
    ready?.then(
      () => {
        this.#isReady = true;
      },
      (cause) => {
        this.#failure = { cause };
      },
    );
  }
}
