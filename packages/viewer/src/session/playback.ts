import { coalesce } from '@orrery/toolkit/view';
import { type Signal, signal } from '@preact/signals';
import type { Session } from './session.js';

/** Simulated seconds for each real one. */
export const SPEEDS: readonly number[] = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16];

/** Time that a slow world may owe before it is forgiven. */
const MAX_OWED_SECONDS = 0.25;

const nextFrame = (): Promise<number> => new Promise((resolve) => requestAnimationFrame(resolve));

/** Moves the project through time. */
export class Playback {
  readonly isPlaying: Signal<boolean> = signal(false);
  readonly speed: Signal<number> = signal(1);
  /** The tick that a scrub is heading for, which the controls show until it is reached. */
  readonly target: Signal<number | undefined> = signal();
  readonly #session: Session;
  /** Rises to end the loop that is running. */
  #turn = 0;

  readonly #seek = coalesce(async () => {
    const tick = this.target.peek();
    if (tick === undefined) return;
    await this.#session.perform({ op: 'seekTick', tick });
    if (this.target.peek() === tick) this.target.value = undefined;
  });

  constructor(session: Session) {
    this.#session = session;
  }

  /** False for a world that its host ticks. */
  get isAvailable(): boolean {
    return this.#session.project.value?.timeline !== undefined;
  }

  get tick(): number {
    return this.target.value ?? this.#session.project.value?.tick ?? 0;
  }

  play(): void {
    if (this.isPlaying.peek() || !this.isAvailable) return;
    this.isPlaying.value = true;
    void this.#session.activity.during(() => this.#loop(++this.#turn));
  }

  pause(): void {
    if (!this.isPlaying.peek()) return;
    this.#turn++;
    this.isPlaying.value = false;
    void this.#session.refresh();
  }

  toggle(): void {
    if (this.isPlaying.peek()) this.pause();
    else this.play();
  }

  /** Forwards through history and on into new ticks, or backwards. */
  step(count: number): void {
    if (!this.isAvailable) return;
    this.pause();
    if (count > 0) void this.#session.perform({ op: 'stepForward', count });
    else this.scrub(this.tick + count);
  }

  /** Goes as near to a tick as the branch reaches. Ticks asked for during a seek are skipped, but for the last. */
  scrub(tick: number): void {
    const timeline = this.#session.project.value?.timeline;
    // A brush that is held would start a branch at every step back.
    if (!timeline || this.#session.gestures.isHeld) return;
    this.pause();
    this.target.value = Math.min(timeline.head.tick, Math.max(timeline.start.tick, tick));
    void this.#session.activity.during(this.#seek);
  }

  /** Seeks a tick of the past, or runs on to one that is yet to come. Pausing stops the run. */
  goTo(tick: number): void {
    const head = this.#session.project.value?.timeline?.head.tick ?? Infinity;
    this.scrub(tick);
    if (tick <= head) return;
    const turn = ++this.#turn;
    this.isPlaying.value = true;
    void this.#session.activity.during(async () => {
      await this.#seek();
      for (let now = this.tick; now < tick && turn === this.#turn; ) {
        const count = Math.min(tick - now, 10_000);
        now =
          (await this.#session.perform({ op: 'stepForward', count, maxMilliseconds: 250 }))?.tick ?? Infinity;
      }
      if (turn === this.#turn) this.pause();
    });
  }

  changeSpeed(steps: number): void {
    this.speed.value = SPEEDS[SPEEDS.indexOf(this.speed.peek()) + steps] ?? this.speed.peek();
  }

  async branch(): Promise<void> {
    const arrival = this.isAvailable && (await this.#session.perform({ op: 'createBranch' }));
    if (arrival)
      this.#session.messages.announce(
        'info',
        `Now on the new branch "${arrival.branch}", from tick ${arrival.tick}.`,
      );
  }

  async go(direction: 'undo' | 'redo'): Promise<void> {
    const session = this.#session;
    if (!session.project.peek()?.[direction] || session.gestures.isHeld) return;
    this.pause();
    const done = await session.perform({ op: direction });
    session.editCount.value++;
    if (!done) return;
    const verb = direction === 'undo' ? 'Undone' : 'Redone';
    session.messages.announce('info', `${verb}. Now at tick ${done.tick} of "${done.branch}".`);
  }

  async deleteBranch(name: string): Promise<void> {
    const { messages, project } = this.#session;
    this.pause();
    await this.#session.perform({ op: 'deleteBranch', name });
    if (project.peek()?.timeline?.branch !== name)
      messages.announce('info', `Deleted the branch "${name}". Undo brings it back.`);
  }

  async #loop(turn: number): Promise<void> {
    const session = this.#session;
    // On the page's own thread, a batch of ticks must leave time to draw.
    const maxMilliseconds = session.isInWorker ? 40 : 10;
    let owed = 1;
    for (let last = await nextFrame(); turn === this.#turn; ) {
      if (owed >= 1) {
        const progress = await session.perform({
          op: 'stepForward',
          count: Math.floor(owed),
          maxMilliseconds,
        });
        if (!progress) return this.pause();
        owed -= progress.ticksRun;
      }
      const now = await nextFrame();
      const rate = (session.project.peek()?.tickRate ?? 0) * this.speed.peek();
      owed = Math.min(owed + (rate * (now - last)) / 1000, 1 + rate * MAX_OWED_SECONDS);
      last = now;
    }
  }
}
