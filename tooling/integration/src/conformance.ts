import {
  type Checkpoint,
  diffCheckpoints,
  hashCheckpoint,
  isOrreryError,
  type Simulation,
  startRecording,
} from '@orrery/runtime';
import { coreOf } from '@orrery/runtime/internal';
import { describe, expect, it } from 'vitest';

export interface Subject<T extends Simulation = Simulation> {
  /** A lively world, the same on every call. */
  create(): T | Promise<T>;
  /** An instance with the same code and none of the state. Default: `create`. */
  createEmpty?(): T | Promise<T>;
  /** Each makes one change through the public API. They run in order, a tick apart, and cover every command type. */
  readonly mutators: Readonly<Record<string, (simulation: T) => void>>;
  /** Each must throw an Orrery error. */
  readonly refusals: Readonly<Record<string, (simulation: T) => void>>;
  /** Queries and snapshots, which must not affect the run. */
  observe?(simulation: T): void;
  /** Ticks after the last mutator. Default 12. */
  readonly quietTicks?: number;
}

type Check = <T extends Simulation>(subject: Subject<T>) => Promise<void>;

async function tick(simulation: Simulation): Promise<void> {
  await simulation.whenReady?.();
  simulation.tick();
}

const createEmpty = <T extends Simulation>(subject: Subject<T>): T | Promise<T> =>
  subject.createEmpty ? subject.createEmpty() : subject.create();

/** Runs the subject's script from step `from`. A step is one mutator, while any are left, and one tick. */
async function play<T extends Simulation>(
  subject: Subject<T>,
  simulation: T,
  from: number,
  afterStep: () => void,
): Promise<void> {
  const mutators = Object.values(subject.mutators);
  for (let step = from; step < mutators.length + (subject.quietTicks ?? 12); step++) {
    mutators[step]?.(simulation);
    await tick(simulation);
    afterStep();
  }
}

async function hashesOf<T extends Simulation>(
  subject: Subject<T>,
  simulation: T,
  from: number,
): Promise<bigint[]> {
  const hashes: bigint[] = [];
  await play(subject, simulation, from, () => hashes.push(simulation.computeStateHash()));
  return hashes;
}

async function checkRestores<T extends Simulation>(subject: Subject<T>, intoFresh: boolean): Promise<void> {
  const original = await subject.create();
  const checkpoints: Checkpoint[] = [original.captureCheckpoint()];
  const hashes = [original.computeStateHash()];
  await play(subject, original, 0, () => {
    checkpoints.push(original.captureCheckpoint());
    hashes.push(original.computeStateHash());
  });
  for (const [step, checkpoint] of checkpoints.entries()) {
    const target = intoFresh ? await createEmpty(subject) : original;
    target.restoreCheckpoint(intoFresh ? structuredClone(checkpoint) : checkpoint);
    expect(target.tickCount).toBe(checkpoint.tickCount);
    expect(hashCheckpoint(checkpoint), `checkpoint ${step}`).toBe(hashes[step]);
    const later = [target.computeStateHash(), ...(await hashesOf(subject, target, step))];
    expect(later, `after restoring step ${step}`).toEqual(hashes.slice(step));
  }
}

/** What the `Simulation` contract promises, as checks that throw. */
export const conformanceChecks: Readonly<Record<string, Check>> = {
  async 'twin runs agree, however much one is watched'(subject) {
    const [watched, alone] = [await subject.create(), await subject.create()];
    await play(subject, alone, 0, () => {});
    await play(subject, watched, 0, () => {
      subject.observe?.(watched);
      watched.computeStateHash();
      watched.captureCheckpoint();
    });
    expect(diffCheckpoints(watched.captureCheckpoint(), alone.captureCheckpoint())).toEqual([]);
    expect(watched.computeStateHash()).toBe(alone.computeStateHash());
  },

  'restoring any tick into the same instance reproduces the later hashes': (subject) =>
    checkRestores(subject, false),

  'restoring any tick into a fresh instance reproduces the later hashes': (subject) =>
    checkRestores(subject, true),

  async 'every mutator is recorded once, and replays'(subject) {
    const original = await subject.create();
    const recorder = startRecording(original, { audit: true });
    const hashes = await hashesOf(subject, original, 0);
    const { start, commands } = structuredClone(recorder.stop());
    expect(commands.map((entry) => entry.tickCount - start.tickCount)).toEqual([
      ...Object.keys(subject.mutators).keys(),
    ]);
    const covered = new Set(
      commands.filter(({ command }) => !command.member).map(({ command }) => command.type),
    );
    expect(coreOf(original)?.commandTypes.filter((type) => !covered.has(type))).toEqual([]);

    const copy = await createEmpty(subject);
    copy.restoreCheckpoint(start);
    for (const [step, hash] of hashes.entries()) {
      if (commands[step]) copy.apply(commands[step].command);
      await tick(copy);
      expect(copy.computeStateHash(), `step ${step}`).toBe(hash);
    }
  },

  async 'a failed operation changes nothing, now or later'(subject) {
    const simulation = await subject.create();
    const checkpoint = simulation.captureCheckpoint();
    const hash = simulation.computeStateHash();
    const refusals: Subject<typeof simulation>['refusals'] = {
      ...subject.refusals,
      'an unknown command': () => simulation.apply({ type: 'no such command' }),
      'a foreign checkpoint': () =>
        simulation.restoreCheckpoint({ ...checkpoint, info: { ...checkpoint.info, kind: 'other' } }),
      'a hollow checkpoint': () =>
        simulation.restoreCheckpoint({
          ...checkpoint,
          header: null,
          blocks: [{ key: '?', fields: {} }],
          members: [],
        }),
    };
    for (const [name, refusal] of Object.entries(refusals)) {
      expect(() => refusal(simulation), name).toThrow(expect.toSatisfy(isOrreryError));
      expect(simulation.computeStateHash(), name).toBe(hash);
    }
    expect(await hashesOf(subject, simulation, 0)).toEqual(
      await hashesOf(subject, await subject.create(), 0),
    );
  },

  async 'a changed value changes the hash and shows in the diff'(subject) {
    const simulation = await subject.create();
    for (const [name, mutate] of Object.entries(subject.mutators)) {
      const [before, hash] = [simulation.captureCheckpoint(), simulation.computeStateHash()];
      mutate(simulation);
      expect(simulation.computeStateHash(), name).not.toBe(hash);
      expect(diffCheckpoints(before, simulation.captureCheckpoint()), name).not.toEqual([]);
      await tick(simulation);
    }
  },
};

export function describeConformance<T extends Simulation>(name: string, subject: Subject<T>): void {
  describe(`${name} keeps the Simulation contract`, () => {
    for (const [promise, check] of Object.entries(conformanceChecks)) it(promise, () => check(subject));
  });
}
