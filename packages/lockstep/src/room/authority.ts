import { formatHash } from '@orrery/maths';
import { type Checkpoint, hashCheckpoint, type Recording, type Simulation } from '@orrery/runtime';
import { restoreSave } from '@orrery/serialization';
import { FrameRunner } from '../match/frame-runner.js';
import type { Entry, Frame } from '../match/frames.js';
import type { ErrorReporter } from '../match/mistakes.js';
import { Recordings } from '../match/recordings.js';
import type { Started } from '../protocol/rules.js';
import type { SavedMatch } from './saved-match.js';

/** While a log runs again, the other rooms of the process get a turn this often. */
const MAX_BUSY_MILLISECONDS = 20;

/** The room's own copy of the world, which runs confirmed ticks only. */
export class Authority<World extends Simulation = Simulation> {
  readonly game: Started<World>;
  readonly recordings: Recordings;
  readonly #runner: FrameRunner;
  readonly #errors: ErrorReporter;
  #held: readonly Entry[] = [];
  #isReady = true;
  #failure: { readonly cause: unknown } | undefined;

  constructor(
    game: Started<World>,
    save: { readonly checkpoint: Checkpoint } | undefined,
    maxRecordingBytes: number,
    errors: ErrorReporter,
  ) {
    this.game = game;
    this.recordings = new Recordings(maxRecordingBytes);
    this.#runner = new FrameRunner(game);
    this.#errors = errors;
    if (save) game.lock.run(() => restoreSave(game.simulation, save));
    const start = save ? game.simulation.captureCheckpoint() : game.initial;
    this.recordings.begin(start, hashCheckpoint(start));
    this.#awaitReady();
  }

  /** False while the last tick is still running on a GPU. Throws if that has failed. */
  get isReady(): boolean {
    if (this.#failure) throw this.#failure.cause;
    return this.#isReady;
  }

  /** Brings the world to where a stored match ended, and returns what is held there. */
  async resume(saved: SavedMatch): Promise<readonly Entry[]> {
    const { simulation, lock } = this.game;
    const checkpoint = saved.checkpointFor(this.game);
    lock.run(() => simulation.restoreCheckpoint(checkpoint));
    this.recordings.begin(checkpoint, hashCheckpoint(checkpoint));
    this.#held = saved.held;
    let restedAt = performance.now();
    for (const frame of saved.frames) {
      if (performance.now() - restedAt > MAX_BUSY_MILLISECONDS) {
        await new Promise((resolve) => setTimeout(resolve));
        restedAt = performance.now();
      }
      if (simulation.whenReady) await simulation.whenReady();
      this.run(frame);
    }
    await simulation.whenReady?.();
    return this.#held;
  }

  run(frame: Frame): void {
    const { held, applied, failures, confirmations } = this.#runner.run(frame.entries, this.#held);
    this.#held = held;
    this.recordings.addTick(applied);
    this.#awaitReady();
    for (const failure of failures) this.#errors.reportIfBug(failure);
    for (const confirm of confirmations) confirm();
  }

  /** The present state and its hash, which also goes into the recording. */
  check(): { readonly checkpoint: Checkpoint; readonly hash: string } {
    const checkpoint = this.game.simulation.captureCheckpoint();
    const hash = hashCheckpoint(checkpoint);
    this.recordings.addCheck(checkpoint, hash);
    return { checkpoint, hash: formatHash(hash) };
  }

  toRecordings(): Recording[] {
    const isIntact = !this.#failure && !this.#runner.isMidFrame;
    return this.recordings.toRecordings(isIntact ? this.game.simulation.computeStateHash() : undefined);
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
