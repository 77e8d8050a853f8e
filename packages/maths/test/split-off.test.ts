import { expect, it } from 'vitest';
import { splitOff } from '../src/index.js';

it('finds the short end of a cut line without walking the long one', () => {
  let visits = 0;
  const neighborsOf = (node) => {
    visits++;
    return [node - 1, node + 1].filter((next) => next >= 0 && next !== 3);
  };
  expect(splitOff([4, 2], neighborsOf)).toEqual([[2, 1, 0]]);
  expect(visits).toBeLessThan(8);
});

it('finds nothing when a ring is cut', () => {
  const neighborsOf = (node) => [(node + 9) % 10, (node + 1) % 10].filter((next) => next !== 3);
  expect(splitOff([2, 4], neighborsOf)).toEqual([]);
});
