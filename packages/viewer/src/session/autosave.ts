import { coalesce } from '@orrery/toolkit/view';
import { computed, effect } from '@preact/signals';
import type { Session } from './session.js';
import { StorageSlot } from './storage-slot.js';

/** From a change to its backup. A stroke of many edits is written once. */
const DELAY_MILLISECONDS = 250;
/** Enough to open quickly near where the user was, without making each backup large. */
const BACKUP_CHECKPOINTS = 2;

/** Keeps the project in the browser's storage, so that a reload or a closed tab loses nothing. */
export class Autosave {
  readonly #session: Session;
  readonly #launch: string;
  #slot: StorageSlot | undefined;
  /** The summary of the project as it was last written. */
  #written: string | undefined;
  #hasWarned = false;

  /** Empty if the project holds no work. While it plays, ticks alone change nothing, as they can be run again. */
  readonly #summary = computed(() => {
    const { project, projectId, probes, playback, editCount } = this.#session;
    const timeline = project.value?.timeline;
    const names = probes.list.value.map(({ name }) => name);
    if (!timeline || (timeline.head.sequence === 0 && timeline.branches.length === 1 && names.length === 0))
      return '';
    const branches = timeline.branches.map(({ name, head }) => [name, head.sequence]);
    const place = playback.isPlaying.value ? undefined : [timeline.position, timeline.head];
    return JSON.stringify([projectId.value, editCount.value, branches, timeline.branch, names, place]);
  });

  readonly #write = coalesce(async () => {
    await new Promise((resolve) => setTimeout(resolve, DELAY_MILLISECONDS));
    const summary = this.#summary.peek();
    if (summary === this.#written || this.#session.isDisposed) return;
    try {
      const { run } = await this.#session.connected;
      const file =
        summary && (await run({ op: 'saveProject', isBackup: true, maxCheckpoints: BACKUP_CHECKPOINTS }));
      await this.#slot!.write(file ? { launch: this.#launch, bytes: file.bytes! } : undefined);
      this.#written = summary;
    } catch (error) {
      this.#warn(error as Error);
    }
  });

  /** `launch` stands for the scene or the files that the page was asked to open. */
  constructor(session: Session, launch: string) {
    this.#session = session;
    this.#launch = launch;
  }

  /**
   * Opens the project that the browser has kept, and returns whether it takes the place of the launch. One from
   * another launch is opened only if it has unsaved edits, so that the user is asked about them.
   */
  async restore(key: string, signal: AbortSignal): Promise<boolean> {
    const session = this.#session;
    try {
      for await (const slot of StorageSlot.claim(key, signal)) {
        const backup = await slot.read();
        const isOpen =
          backup &&
          (await session.perform({ op: 'openFile', name: 'the kept project', bytes: backup.bytes }));
        // One that cannot be opened today stays where it is.
        if (backup && !isOpen) continue;
        this.#slot = slot;
        if (backup?.launch !== this.#launch) return false;
        session.messages.announce(
          'info',
          'This is your project as you left it. Choose a scene to start afresh.',
        );
        return true;
      }
    } catch (error) {
      this.#warn(error as Error);
    }
    return false;
  }

  watch(signal: AbortSignal): void {
    const stop = effect(() => {
      if (this.#summary.value !== this.#written && this.#slot)
        void this.#session.activity.during(this.#write);
    });
    signal.addEventListener('abort', stop);
    const ask = (event: Event): void => {
      if (this.#summary.peek() !== '' && this.#summary.peek() !== this.#written) event.preventDefault();
    };
    addEventListener('beforeunload', ask, { signal });
  }

  #warn({ message }: Error): void {
    if (this.#hasWarned || this.#session.isDisposed) return;
    this.#hasWarned = true;
    const advice = 'Use Save project before you leave';
    this.#session.messages.announce(
      'warning',
      `This browser cannot keep your project. ${advice}. (${message})`,
    );
  }
}
