import { notStrictEqual, strictEqual } from 'node:assert';
import type { Simulation } from '@orrery/runtime';
import { median, millisecondsOf, type Row } from '../../measure.js';

/** A world at rest but for a small part. */
export interface Subject {
  readonly world: Simulation & { dispose(): void };
  /** What the game does before the tick, if anything. It is timed with the tick. */
  change?(): void;
  /** After the tick: throws unless the active part, and only that, was at work. */
  check(): void;
}

const PHASES = ['tick', 'checkpoint', 'hash', 'restore'] as const;
type Times = Record<(typeof PHASES)[number] | 'all', number>;

const WARM_UP_MILLISECONDS = 1500;
const ROUNDS = 101;

/** Returns the function that times what a predicting client does, from the subject's present state. */
function cycleOf({ world, change, check }: Subject): () => Promise<Times> {
  const start = world.captureCheckpoint();
  const startHash = world.computeStateHash();
  let firstHash: bigint | undefined;
  return async () => {
    await world.whenReady?.();
    let hash = 0n;
    const tick = millisecondsOf(() => {
      change?.();
      world.tick();
    });
    // A software GPU would otherwise compete for the processor with what follows.
    await world.whenReady?.();
    const checkpoint = millisecondsOf(() => world.captureCheckpoint());
    const hashing = millisecondsOf(() => {
      hash = world.computeStateHash();
    });
    if (firstHash === undefined) check();
    const restore = millisecondsOf(() => world.restoreCheckpoint(start));
    firstHash ??= hash;
    notStrictEqual(hash, startHash);
    strictEqual(hash, firstHash, 'the restore did not bring the same future back');
    return { tick, checkpoint, hash: hashing, restore, all: tick + checkpoint + hashing + restore };
  };
}

/** The median milliseconds of two worlds, which take turns. */
async function timeCycles(large: Subject, small: Subject): Promise<[large: Times, small: Times]> {
  const sides = [large, small].map((subject) => ({ cycle: cycleOf(subject), rounds: [] as Times[] }));
  for (const { cycle } of sides) await cycle();
  for (const end = performance.now() + WARM_UP_MILLISECONDS; performance.now() < end; )
    for (const { cycle } of sides) await cycle();
  for (let round = 0; round < ROUNDS; round++)
    for (const { cycle, rounds } of sides) rounds.push(await cycle());
  for (const { world } of [large, small]) world.dispose();
  return sides.map(({ rounds }) =>
    Object.fromEntries(
      [...PHASES, 'all' as const].map((name) => [name, median(rounds.map((times) => times[name]))]),
    ),
  ) as [Times, Times];
}

type Create = (count: number) => Subject | Promise<Subject>;

/** The ratio alone, for a row's details. */
export async function ratioOf(create: Create, count: number): Promise<number> {
  const [large, small] = await timeCycles(await create(count), await create(count / 10));
  return large.all / small.all;
}

/** The same active part among `count` resting things, and among a tenth as many. */
export async function compareSizes(
  create: Create,
  count: number,
  noun: string,
  moreDetails?: () => Promise<Row['details']>,
): Promise<Omit<Row, 'name'>> {
  const [large, small] = await timeCycles(await create(count), await create(count / 10));
  const among = (things: number): string => `among ${things.toLocaleString('en-GB')} ${noun}`;
  const phases = PHASES.map((name) => [
    `${name} (ms)`,
    `${large[name].toFixed(3)} against ${small[name].toFixed(3)}`,
  ]);
  return {
    unit: `ms ${among(count)}`,
    ours: large.all,
    baseline: small.all,
    baselineName: `the same work ${among(count / 10)}`,
    target: 2,
    details: { ...Object.fromEntries(phases), ...(await moreDetails?.()) },
  };
}
