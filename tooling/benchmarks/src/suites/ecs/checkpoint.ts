import { median, millisecondsOf, type Row } from '../../measure.js';
import { createGame, ENTITY_COUNT, move, position, spawn } from './game.js';

/** The median milliseconds of `work`, each time after an untimed `prepare`. */
function timeAfter(prepare: () => void, work: () => void): number {
  const times = Array.from({ length: 150 }, () => {
    prepare();
    return millisecondsOf(work);
  });
  return median(times.slice(50));
}

/** Capturing after every entity has moved, against copying as many bytes as the checkpoint holds. */
export function checkpoint(): Omit<Row, 'name'> {
  const game = createGame();
  const [first] = Array.from({ length: ENTITY_COUNT }, (_, i) => spawn(game, i));
  const start = game.captureCheckpoint();
  const arrays = start.blocks.flatMap((block) => Object.values(block.fields));
  const capture = (): void => void game.captureCheckpoint();
  const moveAll = (): void => move(game);
  let x = 0;
  const moveOne = (): void => game.set(first!, position, { x: ++x, y: 0 });

  const oneChanged = timeAfter(moveOne, capture);
  const ours = timeAfter(moveAll, capture);
  const baseline = timeAfter(moveAll, () => arrays.map((array) => array.slice()));
  const details = {
    'bytes an entity in a checkpoint':
      arrays.reduce((sum, array) => sum + array.byteLength, 0) / ENTITY_COUNT,
    'restore after all moved, ms': timeAfter(moveAll, () => game.restoreCheckpoint(start)),
    'hash after all moved, ms': timeAfter(moveAll, () => game.computeStateHash()),
    'capture after one set, ms': oneChanged,
    'capture after one set, once columns have been lent, ms': timeAfter(moveOne, capture),
  };
  return { unit: 'ms', ours, baseline, baselineName: 'copying its arrays', details };
}
