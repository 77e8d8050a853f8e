import { OrreryError } from '../errors.js';
import type { KernelInstance } from './kernel.js';
import { hasSharedMemory } from './platform.js';
import {
  ARGUMENT,
  CONTROL_LENGTH,
  canStartWorkers,
  EPOCH,
  FAILED,
  FINISHED,
  JOB_COUNT,
  PHASE,
  SPINS,
  STOPPED,
  startWorker,
  UNCLAIMED,
  type WorkerThread,
} from './worker-threads.js';

/** A kernel that can be run in parallel. Its jobs call none of what it imports from `host`. */
interface JobKernel {
  /** `thread` is 0 on the caller's thread. Jobs of one phase must not depend on each other. */
  runJob(phase: number, argument: number, job: number, thread: number): void;
}

// A blocked thread hears no exit event, so a worker killed in mid-job shows only as silence. Counting short waits
// rather than reading a clock means that a suspended machine is not mistaken for one.
const WAIT_MILLISECONDS = 50;
const SILENT_WAITS = 200;

function canBlock(): boolean {
  try {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 1, 0);
    return true;
  } catch {
    return false;
  }
}

/** Shares a kernel's jobs between the calling thread and workers. The caller takes jobs too, so it never waits for them to start. */
export class WorkerPool {
  /** The most threads that it has ever had, counting the caller's. */
  readonly size: number;
  /** Settles once every worker has started. Running earlier is fine, only slower. */
  readonly started: Promise<void>;
  readonly #kernel: JobKernel;
  readonly #control: Int32Array | undefined;
  #workers: WorkerThread[] = [];

  /** False without shared memory, and on a page's main thread, which may not wait. */
  static isSupported(): boolean {
    return hasSharedMemory() && canStartWorkers() && canBlock();
  }

  /** With more than one thread, `instance` must have shared memory wherever `isSupported` holds. */
  constructor({ exports, heap, module }: KernelInstance<JobKernel>, threads: number) {
    this.#kernel = exports;
    this.size = threads > 1 && WorkerPool.isSupported() ? threads : 1;
    if (this.size > 1) {
      const control = new Int32Array(new SharedArrayBuffer(4 * CONTROL_LENGTH));
      this.#control = control;
      for (let thread = 1; thread < this.size; thread++) {
        const onDeath = (): void => void Atomics.store(control, FAILED, 1);
        this.#workers.push(startWorker({ module, memory: heap.memory, control, thread }, onDeath));
      }
    }
    this.started = Promise.all(this.#workers.map(({ started }) => started)).then(() => {});
  }

  /** The threads in use now, counting the caller's. */
  get threadCount(): number {
    return 1 + this.#workers.length;
  }

  /** Throws once if a worker has died. The pool then runs on the caller's thread alone. */
  requireHealthy(): void {
    if (this.#workers.length > 0 && Atomics.load(this.#control!, FAILED)) throw this.#fail();
  }

  /** Returns when every job is done. */
  run(phase: number, argument: number, jobCount: number): void {
    if (this.#workers.length === 0 || jobCount < 2) {
      for (let job = 0; job < jobCount; job++) this.#kernel.runJob(phase, argument, job, 0);
      return;
    }
    const control = this.#control!;
    Atomics.store(control, PHASE, phase);
    Atomics.store(control, ARGUMENT, argument);
    Atomics.store(control, JOB_COUNT, jobCount);
    Atomics.store(control, FINISHED, 0);
    Atomics.store(control, UNCLAIMED, jobCount);
    Atomics.add(control, EPOCH, 1);
    Atomics.notify(control, EPOCH);
    for (let left = Atomics.sub(control, UNCLAIMED, 1); left > 0; left = Atomics.sub(control, UNCLAIMED, 1)) {
      this.#kernel.runJob(phase, argument, jobCount - left, 0);
      Atomics.add(control, FINISHED, 1);
    }
    this.#awaitFinished(control, jobCount);
  }

  dispose(): void {
    if (this.#workers.length === 0) return;
    // A browser gives a waiting worker seconds before it ends it, and all that time the worker holds the memory.
    Atomics.store(this.#control!, STOPPED, 1);
    Atomics.add(this.#control!, EPOCH, 1);
    Atomics.notify(this.#control!, EPOCH);
    for (const worker of this.#workers.splice(0)) worker.stop();
  }

  #awaitFinished(control: Int32Array, jobCount: number): void {
    for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(control, FINISHED) === jobCount) return;
    for (let waits = 0; waits < SILENT_WAITS; waits++) {
      const finished = Atomics.load(control, FINISHED);
      if (finished === jobCount) return;
      // Live workers still get a few waits to finish, so that none is writing when the caller restores.
      if (Atomics.load(control, FAILED)) waits = Math.max(waits, SILENT_WAITS - 4);
      Atomics.wait(control, FINISHED, finished, WAIT_MILLISECONDS);
    }
    if (Atomics.load(control, FINISHED) !== jobCount) throw this.#fail();
  }

  #fail(): OrreryError {
    this.dispose();
    const problem = 'a worker thread has died. From now on this world runs on one thread.';
    return new OrreryError('worker-died', 'tick', problem);
  }
}
