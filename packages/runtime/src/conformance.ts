import type { Checkpoint } from './checkpoints/checkpoint.js';
import { diffCheckpoints } from './checkpoints/diff.js';
import { hashCheckpoint } from './checkpoints/hash.js';
import { cloneData } from './data/plain-data.js';
import { coreOf } from './engine/engine.js';
import { isOrreryError, OrreryError, show, showChoices } from './errors.js';
import { startRecording } from './recording/recorder.js';
import type { Simulation } from './simulation.js';

/** An engine or a stack, and a script that exercises it. */
export interface ConformanceSubject<T extends Simulation = Simulation> {
  /** A lively world, the same on every call. The suite disposes it. */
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

type Subject = ConformanceSubject & Required<Pick<ConformanceSubject, 'createEmpty'>>;

function check(holds: boolean, problem: string, cause?: unknown): void {
  if (!holds) throw new OrreryError('not-conformant', 'conformance', `${problem}.`, cause ? { cause } : {});
}

/** Names the first field that differs, which a hash could not. */
function checkState(simulation: Simulation, expected: Checkpoint, when: string): void {
  if (simulation.computeStateHash() === hashCheckpoint(expected)) return;
  const [first] = diffCheckpoints(expected, simulation.captureCheckpoint(), { limit: 1 });
  check(first !== undefined, `${when}, computeStateHash disagrees with captureCheckpoint`);
  const { member, field, left, right } = first!;
  check(false, `${when}, ${`${member} ${field}`.trim()} is ${show(right)} and should be ${show(left)}`);
}

async function tick(simulation: Simulation): Promise<void> {
  await simulation.whenReady?.();
  simulation.tick();
}

/** Runs the script on from step `from`. A step is one mutator, while any are left, and one tick. */
async function play(
  subject: Subject,
  simulation: Simulation,
  from: number,
  afterStep: (stepsDone: number) => void,
): Promise<void> {
  const mutators = Object.values(subject.mutators);
  for (let step = from; step < mutators.length + (subject.quietTicks ?? 12); step++) {
    mutators[step]?.(simulation);
    await tick(simulation);
    afterStep(step + 1);
  }
}

/** The state before the script, and after each of its steps. */
async function statesOf(subject: Subject, simulation: Simulation): Promise<Checkpoint[]> {
  const states: Checkpoint[] = [];
  const keep = (step: number): void => {
    states.push(simulation.captureCheckpoint());
    checkState(simulation, states[step]!, `at step ${step}`);
  };
  keep(0);
  await play(subject, simulation, 0, keep);
  return states;
}

const copyOf = <T>(value: T): T => cloneData('conformance', 'checkpoint', value);

async function checkRestores(subject: Subject, intoFresh: boolean): Promise<void> {
  const original = await subject.create();
  const states = await statesOf(subject, original);
  for (const [from, state] of states.entries()) {
    const target = intoFresh ? await subject.createEmpty() : original;
    target.restoreCheckpoint(intoFresh ? copyOf(state) : state);
    const compare = (step: number): void =>
      checkState(target, states[step]!, `at step ${step}, after restoring step ${from}`);
    compare(from);
    await play(subject, target, from, compare);
    if (intoFresh) dispose(target);
  }
}

async function checkTwins(subject: Subject): Promise<void> {
  const [watched, alone] = [await subject.create(), await subject.create()];
  await play(subject, alone, 0, () => {});
  await play(subject, watched, 0, () => {
    subject.observe?.(watched);
    watched.computeStateHash();
    watched.captureCheckpoint();
  });
  checkState(watched, alone.captureCheckpoint(), 'in the second of two runs');
}

async function checkRecording(subject: Subject): Promise<void> {
  const original = await subject.create();
  const recorder = startRecording(original, { audit: true });
  const states = await statesOf(subject, original);
  const { start, commands } = copyOf(recorder.stop());
  const names = Object.keys(subject.mutators);
  for (let step = 0; step + 1 < states.length; step++) {
    const count = commands.filter(({ tickCount }) => tickCount === start.tickCount + step).length;
    const source = step < names.length ? `the mutator ${show(names[step])}` : 'a tick';
    check(count === (step < names.length ? 1 : 0), `${source} was recorded as ${count} commands`);
  }
  const covered = commands.filter(({ command }) => !command.member).map(({ command }) => command.type);
  const missed = coreOf(original)!.commandTypes.filter((type) => !covered.includes(type));
  check(missed.length === 0, `no mutator runs ${showChoices(missed)}`);

  const copy = await subject.createEmpty();
  copy.restoreCheckpoint(start);
  for (const [step, state] of states.slice(1).entries()) {
    if (commands[step]) copy.apply(commands[step].command);
    await tick(copy);
    checkState(copy, state, `at step ${step + 1} of the replay`);
  }
}

async function checkRefusals(subject: Subject): Promise<void> {
  const simulation = await subject.create();
  const before = simulation.captureCheckpoint();
  const restore = (changes: Partial<Checkpoint>) => () =>
    simulation.restoreCheckpoint({ ...before, ...changes });
  const refusals: Subject['refusals'] = {
    ...subject.refusals,
    'an unknown command': () => simulation.apply({ type: 'no such command' }),
    'a foreign checkpoint': restore({ info: { ...before.info, kind: 'other' } }),
    'a hollow checkpoint': restore({ header: null, blocks: [{ key: '?', fields: {} }], members: [] }),
  };
  for (const [name, refusal] of Object.entries(refusals)) {
    let thrown: unknown;
    try {
      refusal(simulation);
    } catch (error) {
      thrown = error;
    }
    check(isOrreryError(thrown), `${show(name)} was not refused with an Orrery error`, thrown);
    checkState(simulation, before, `after ${show(name)} was refused`);
  }
  const states = await statesOf(subject, await subject.create());
  await play(subject, simulation, 0, (step) =>
    checkState(simulation, states[step]!, `at step ${step} after the refusals`),
  );
}

async function checkChanges(subject: Subject): Promise<void> {
  const simulation = await subject.create();
  for (const [name, mutate] of Object.entries(subject.mutators)) {
    const [before, hash] = [simulation.captureCheckpoint(), simulation.computeStateHash()];
    mutate(simulation);
    const differences = diffCheckpoints(before, simulation.captureCheckpoint());
    check(simulation.computeStateHash() !== hash, `the mutator ${show(name)} left the hash as it was`);
    check(differences.length > 0, `the mutator ${show(name)} left the checkpoint as it was`);
    await tick(simulation);
  }
}

function dispose(simulation: Simulation): void {
  (simulation as { dispose?(): void }).dispose?.();
}

/**
 * What the `Simulation` contract promises, as tests for any runner: `for (const { name, run } of tests) it(name, run)`.
 * A test fails by rejecting with the code `not-conformant`, or with what the engine threw.
 */
export function conformanceTests<T extends Simulation>(
  subject: ConformanceSubject<T>,
): { readonly name: string; readonly run: () => Promise<void> }[] {
  const test = (name: string, body: (tracked: Subject) => Promise<void>) => ({
    name,
    async run(): Promise<void> {
      const made: Simulation[] = [];
      const track = async (simulation: T | Promise<T>): Promise<T> => {
        made.push(await simulation);
        return simulation;
      };
      try {
        await body({
          ...(subject as unknown as ConformanceSubject),
          create: () => track(subject.create()),
          createEmpty: () => track(subject.createEmpty?.() ?? subject.create()),
        });
      } finally {
        made.forEach(dispose);
      }
    },
  });
  return [
    test('twin runs agree, however much one is watched', checkTwins),
    test('restoring any tick into the same instance reproduces the later hashes', (each) =>
      checkRestores(each, false)),
    test('restoring any tick into a fresh instance reproduces the later hashes', (each) =>
      checkRestores(each, true)),
    test('every mutator is recorded once, and replays', checkRecording),
    test('a failed operation changes nothing, now or later', checkRefusals),
    test('a changed value changes the hash and shows in the diff', checkChanges),
  ];
}
