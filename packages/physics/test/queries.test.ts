import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { HitList } from '../src/index.js';
import { dimensions, expectNear, withFloor } from './support.js';

describe.each(dimensions)('queries in $name', (space) => {
  const { at } = space;
  const query = () => space.query(withFloor(space).physics);
  const down = { origin: at(0, 1), direction: at(0, -1) };

  it.each([1e-300, 1e-10, 1e-3, 1e7, 1e300])('take a direction of length %d', (length) => {
    const hit = query().raycast({ ...down, direction: at(0.6 * length, -0.8 * length) });
    expectNear([hit.point.x, hit.distance], [0.75, 1.25], 1e-8);
  });

  it('refuse a direction that is none', () => {
    for (const direction of [at(0, 0), at(Infinity, 1), at(Number.NaN, 1), at('1', 0), null])
      expectError(() => query().raycast({ ...down, direction }), 'invalid-argument', 'direction');
  });

  it("leave the caller's list alone when they refuse a request", () => {
    const queries = query();
    const hits = queries.raycastBatch([down, { ...down, origin: at(0, 2) }]);
    expectError(() => queries.raycastBatch([{ ...down, origin: at(0, 3) }, {}], hits), 'invalid-argument');
    expect([[...hits].map(({ distance }) => distance), hits.startOf(1)]).toEqual([[1, 2], 1]);
  });

  it('refuse an output that is not a hit', () => {
    for (const out of [5, new HitList()])
      expectError(() => query().raycast(down, out), 'invalid-argument', 'out');
  });
});
