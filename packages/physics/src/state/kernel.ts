import { defineKernel, type Heap, WorkerPool } from '@orrery/runtime/engine';
import { kernelBase64 } from '../generated/kernel.js';
import { BODY } from '../kernel-records.js';
import { CHUNK_BITS } from './codes.js';
import { sizeOf } from './layout.js';

/** What `kernel/index.ts` exports. */
interface KernelCalls {
  step(): void;
  reserveThreads(count: number): void;
  runJob(work: number, argument: number, job: number, thread: number): void;
  runQuery(): number;
  indexPieces(geometry: number): void;

  canMeet(a: number, b: number): number;
  touch(slot: number): void;
  disturb(slot: number): void;
  place(slot: number): void;
  withdraw(slot: number): void;
  wake(slot: number): void;
  putToSleep(slot: number): void;
  forgetImpulses(slot: number): void;
  enforceFrozenAxes(slot: number): void;
  applyImpulse(
    slot: number,
    x: number,
    y: number,
    z: number,
    turnX: number,
    turnY: number,
    turnZ: number,
  ): number;
  disturbCells(
    slot: number,
    x: number,
    y: number,
    z: number,
    halfX: number,
    halfY: number,
    halfZ: number,
  ): void;

  listTouching(slot: number): void;
  impulseBetween(slot: number, other: number): number;
  enterTrigger(slot: number, trigger: number): void;
  noteImpact(
    slot: number,
    other: number,
    impulse: number,
    approachSpeed: number,
    x: number,
    y: number,
    z: number,
    normalX: number,
    normalY: number,
    normalZ: number,
  ): void;
  reportEvent(kind: number, idA: number, idB: number): void;
  fastestSpeed(): number;
  dropThrough(slot: number): void;
  clearAttachments(): void;
  listAttachment(slot: number): void;
  placeAttachment(slot: number): void;

  linkJoint(slot: number): void;
  unlinkJoint(slot: number): void;
  touchJoint(slot: number): void;
  wakeJoint(slot: number): void;
  forgetJointLoads(slot: number): void;
  /** Returns the address of a `Reading`. */
  readJoint(slot: number): number;
  relinkJoints(): void;

  reserveRecords(table: number, count: number): void;
  copyColumns(
    columns: number,
    records: number,
    stride: number,
    count: number,
    packed: number,
    isPacking: boolean,
  ): number;
  syncLeaves(start: number, end: number): void;
  relinkPairs(): void;
  unlinkPairs(start: number, end: number): void;
  linkPairs(start: number, end: number): void;

  resizeTable(table: number, count: number): void;
  findFreeSlots(table: number, start: number, end: number): void;

  tableAddress(table: number): number;
  changesAddress(table: number): number;
  settingsAddress(): number;
  clockAddress(): number;
  eventsAddress(): number;
  queryAddress(): number;
  hitsAddress(): number;
  touchingAddress(): number;
  preSolveAddress(): number;
}

export interface Kernel {
  readonly calls: KernelCalls;
  readonly heap: Heap;
  /** Room for the columns of one chunk, on their way to or from a checkpoint. */
  readonly staging: number;
  readonly pool: WorkerPool;
  /** What the kernel calls back. */
  readonly hooks: { preSolve(): boolean };
  dispose(): void;
}

const kernel = /* @__PURE__ */ defineKernel<KernelCalls>(kernelBase64);

export function createKernel(workers: number): Kernel {
  const reallocate = (pointer: number, bytes: number): number =>
    heap.reallocate(pointer, bytes, 'PhysicsContext');
  const hooks = { preSolve: () => true };
  const askHost = (): number => Number(hooks.preSolve());
  const runJobs = (work: number, count: number): void => pool.run(work, 0, count);
  const shared = workers > 1 && WorkerPool.isSupported();
  const instance = kernel.instantiate({ shared, imports: { host: { reallocate, askHost, runJobs } } });
  const { exports: calls, heap } = instance;
  const pool = new WorkerPool(
    shared ? { ...instance, module: kernel.compileForWorkers() } : instance,
    workers,
  );
  calls.reserveThreads(pool.size);
  const dispose = (): void => {
    pool.dispose();
    instance.dispose();
  };
  return { calls, heap, staging: heap.allocate(sizeOf(BODY) << CHUNK_BITS), pool, hooks, dispose };
}
