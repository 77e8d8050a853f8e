import { steer } from '@orrery/breach';
import { Random } from '@orrery/maths';
import type { Checkpoint, Command, Game, Stack } from '@orrery/runtime';
import { median, millisecondsOf, type Row } from '../../measure.js';
import { busyGame, controlsOf, PLAYERS } from './world.js';

const TICKS = 8;
const [WARM_UPS, ROUNDS] = [60, 120];
/** A restore runs once for every 24 ticks here, so it is compiled late. This is about half a minute of a match. */
const WARM_UP_PASSES = 4;

/** Median milliseconds for the same eight ticks in twin worlds: one only ticks, and one rolls back over them. */
function compare(game: Game, holdsInputs: boolean): { plain: number; rollback: number; restore: number } {
  const [plain, predicting] = [game.start(), game.start()];
  const random = Random.create(2);
  const times = { plain: [] as number[], rollback: [] as number[], restore: [] as number[] };
  const run = (stack: Stack, held: readonly Command[], saves?: Checkpoint[]): void => {
    for (let tick = 0; tick < TICKS; tick++) {
      for (const input of held) stack.apply(input);
      stack.tick();
      saves?.push(stack.captureCheckpoint());
    }
  };
  for (let round = -WARM_UPS; round < ROUNDS; round++) {
    const inputs = PLAYERS.map((player) => steer.create({ player, args: controlsOf(random) }));
    for (const input of inputs) for (const stack of [plain, predicting]) stack.apply(input);
    const held = holdsInputs ? inputs : [];
    const confirmed = predicting.captureCheckpoint();
    run(predicting, held, []);
    const restore = millisecondsOf(() => predicting.restoreCheckpoint(confirmed));
    const rollback = restore + millisecondsOf(() => run(predicting, held, []));
    const plainTime = millisecondsOf(() => run(plain, held));
    if (round < 0) continue;
    times.plain.push(plainTime);
    times.rollback.push(rollback);
    times.restore.push(restore);
  }
  if (plain.computeStateHash() !== predicting.computeStateHash()) throw new Error('the twins have diverged');
  return { plain: median(times.plain), rollback: median(times.rollback), restore: median(times.restore) };
}

export function measureRollback(): Omit<Row, 'name'> {
  const game = busyGame();
  for (let pass = 0; pass < WARM_UP_PASSES; pass++) compare(game, false);
  const { plain, rollback, restore } = compare(game, false);
  const held = compare(game, true);
  return {
    unit: 'ms',
    ours: rollback,
    baseline: plain,
    baselineName: 'eight plain ticks',
    target: 1.2,
    details: {
      'the restore alone, ms': restore,
      'ratio with four held inputs applied in every tick on both sides': held.rollback / held.plain,
    },
  };
}
