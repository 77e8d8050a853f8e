import { expect, it } from 'vitest';
import { at, cellsOf, createFire, fill, run } from './support.js';

const size = at(56, 56, 2);
const meadow = fill(size, at(0), at(56, 56, 1), { material: 'vegetation' });

/** A point fire's burn after 24 ticks: its length along the wind over its width, and the angle by which it strays. */
async function burn(x, y, parameters) {
  const speed = Math.hypot(x, y);
  const [dx, dy] = speed > 0 ? [x / speed, y / speed] : [1, 0];
  const start = at(Math.round(28 - 16 * dx), Math.round(28 - 16 * dy));
  const fire = createFire(size, [...meadow, { cell: start, heat: 15 }], { wind: { x, y }, parameters });
  const burnt = cellsOf(await run(fire, 24)).filter((cell) => cell.burning || cell.burnHistory > 0);
  fire.dispose();
  const along = burnt.map((cell) => (cell.x - start.x) * dx + (cell.y - start.y) * dy);
  const across = burnt.map((cell) => (cell.y - start.y) * dx - (cell.x - start.x) * dy);
  const span = (values) => Math.max(...values) - Math.min(...values) + 1;
  const sum = (values) => values.reduce((a, b) => a + b);
  return {
    stretch: span(along) / span(across),
    degrees: (Math.atan2(sum(across), sum(along)) * 180) / Math.PI,
  };
}

it('leaves a round burn in a calm', async () => {
  expect((await burn(0, 0)).stretch).toBeCloseTo(1, 0.6);
});

it.each([0, 20, 45, 90, 150, 225, 260, 305])(
  'stretches a burn along a wind at %i°, the more the stronger',
  async (degrees) => {
    const angle = (degrees * Math.PI) / 180;
    let last = 1;
    for (const [speed, least] of [
      [4, 1.2],
      [8, 1.8],
      [15, 3],
    ]) {
      const [x, y] = [Math.cos(angle), Math.sin(angle)].map((part) => Math.round(speed * part) + 0);
      const found = await burn(x, y, { emberChance: 0 });
      expect(found.stretch).toBeGreaterThan(Math.max(least, last));
      expect(Math.abs(found.degrees)).toBeLessThan(10);
      last = found.stretch;
    }
  },
);

it.each([
  [9, 0],
  [-7, 7],
  [5, -14],
])('stretches it with embers too, in a wind of %i, %i', async (x, y) => {
  const { stretch, degrees } = await burn(x, y);
  expect([stretch > 1.8, Math.abs(degrees) < 10]).toEqual([true, true]);
});
