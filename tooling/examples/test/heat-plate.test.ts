import { conformanceTests } from '@orrery/runtime/conformance';
import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { HeatPlate } from '../src/heat-plate/plate.js';

const DIFFUSIVITY = 1e-4;
const CELL_METRES = 0.005;

function run(plate, seconds) {
  for (let tick = 0; tick < seconds * plate.info.tickRate; tick++) plate.tick();
}

it('spreads a hot spot as the Gaussian of theory, and keeps its heat', () => {
  const plate = new HeatPlate({ width: 81, height: 71 });
  plate.setTemperature({ x: 40, y: 35, width: 1, height: 1, temperature: 1293 });
  run(plate, 5);
  const spread = (4 * DIFFUSIVITY * 5) / CELL_METRES ** 2;
  for (const [dx, dy] of [
    [0, 0],
    [6, 0],
    [0, -6],
    [-7, 7],
  ]) {
    const theory = (1000 / (Math.PI * spread)) * Math.exp(-(dx * dx + dy * dy) / spread);
    expect((plate.getTemperature(40 + dx, 35 + dy) - 293) / theory).toBeCloseTo(1, 1.7);
  }
  expect(plate.readTemperatures().reduce((sum, kelvins) => sum + kelvins - 293, 0)).toBeCloseTo(1000, 6);
});

it('evens out at the mean, since its edges are insulated', () => {
  const plate = new HeatPlate({ width: 8, height: 4 });
  plate.setTemperature({ x: 0, y: 0, width: 4, height: 2, temperature: 693 });
  run(plate, 40);
  for (const kelvins of plate.readTemperatures()) expect(kelvins).toBeCloseTo(393, 5);
});

it('refuses a checkpoint of another shape, or with an impossible temperature', () => {
  const plate = new HeatPlate({ width: 2, height: 3 });
  const other = new HeatPlate({ width: 3, height: 2 }).captureCheckpoint();
  expectError(() => plate.restoreCheckpoint(other), 'invalid-checkpoint', '2 by 3');
  const hot = structuredClone(plate.captureCheckpoint());
  hot.blocks[0].fields.kelvins[1] = 1e308;
  expectError(() => plate.restoreCheckpoint(hot), 'invalid-checkpoint', 'kelvins');
});

describe('it keeps the Simulation contract', () => {
  const patch = { x: 1, y: 2, width: 3, height: 2, temperature: 900 };
  const tests = conformanceTests({
    create: () => new HeatPlate({ width: 8, height: 6 }),
    mutators: { heat: (plate) => plate.setTemperature(patch) },
    refusals: {
      'beyond the edge': (plate) => plate.setTemperature({ ...patch, height: 5 }),
      'below absolute zero': (plate) => plate.setTemperature({ ...patch, temperature: -1 }),
    },
    observe: (plate) => plate.readTemperatures().fill(0),
  });
  for (const { name, run } of tests) it(name, run);
});
