import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { defineExposure } from '../src/index.js';
import { at, contained, createWorld } from './support.js';

const spot = at(3, 3, 1);
const flame = (cell) => ({ cell, material: 'building', heat: 15 });
// Flames that last, and give no smoke.
const parameters = { ...contained, burnChance: 1, burnPressure: 0, smokeYield: 0 };

function expose(changes, options = {}) {
  const creature = { id: 7, position: { x: 3.9, y: 3.2, z: 1 } };
  const log = [];
  const exposure = defineExposure({
    creatures: () => [creature],
    onConditionChanged: (_, { breathing, burns, isDead }, stack) =>
      log.push([stack.tickCount + 1, isDead ? 'dead' : `${breathing} ${burns}`]),
    onWorkInterrupted: (_, stack) => log.push([stack.tickCount + 1, 'interrupted']),
    ...options,
  });
  const world = createWorld([exposure], { changes, parameters });
  return { ...world, exposure, creature, log, condition: () => exposure.conditionOf(world.stack, 7) };
}

it.each([
  ['clear air', {}, [0, 0, 0], 1],
  ['a wisp of smoke', { cell: spot, smoke: 1, smokeContamination: 7 }, [0, 0, 0], 1],
  ['smoke in the next cell', { cell: at(4, 4, 1), smoke: 2 }, [1, 0, 0], 5],
  ['smoke two cells away', { cell: at(5, 3, 1), smoke: 7 }, [0, 0, 0], 1],
  ['smoke on another floor', { cell: at(3, 3, 0), smoke: 7 }, [0, 0, 0], 1],
  ['thick steam, which is clean', { cell: spot, steam: 7, soilContamination: 7 }, [1, 0, 0], 5],
  ['thick smoke', { cell: spot, smoke: 4 }, [2, 0, 0], 9],
  ['contaminated smoke', { cell: spot, smoke: 2, smokeContamination: 1 }, [1, 0, 1], 7],
  ['toxic smoke', { cell: spot, smoke: 2, smokeContamination: 4 }, [2, 0, 1], 11],
  ['tainted ash', { cell: spot, terrain: true, ash: 7, ashContamination: 3 }, [0, 0, 1], 3],
  ['hot air', { cell: spot, heat: 15 }, [0, 1, 0], 17],
  ['a flame beside it', flame(at(2, 3, 1)), [0, 1, 0], 17],
  ['a flame underfoot', flame(at(3, 3, 0)), [0, 3, 0], Infinity],
])('rates %s', async (_, change, [respiratory, burn, contamination], cost) => {
  const { stack, exposure, run } = expose([
    { cell: spot, ...change },
    ...(change.ash ? [{ cell: at(3, 3, 0), material: 'terrain' }] : []),
  ]);
  await run();
  expect(exposure.hazardAt(stack, spot)).toEqual({ respiratory, burn, contamination });
  expect(exposure.pathCostAt(stack, spot)).toBe(cost);
  expect(exposure.pathCostAt(stack, at(-40, 3, 9))).toBe(1);
});

it('goes from coughing to choking, and recovers in clear air', async () => {
  const { run, log, creature, condition, fire, countersOf, exposure } = expose([{ cell: spot, smoke: 2 }]);
  const field = fire.captureField();
  await run(3);
  expect(condition()).toMatchObject({ workSpeed: 0.5, moveSpeed: 0.75 });
  await run(5);
  expect(condition()).toMatchObject({ workSpeed: 0, moveSpeed: 0 });
  expect(countersOf(exposure)).toMatchObject({
    inDanger: 1,
    samples: 8,
    respiratorySamples: 8,
    burnSamples: 0,
  });
  creature.position = at(7, 7, 1);
  await run(10);
  expect(log).toEqual([
    [3, 'coughing none'],
    [8, 'choking none'],
    [9, 'coughing none'],
    [14, 'clear none'],
  ]);
  expect([countersOf(exposure).inDanger, fire.captureField()]).toEqual([0, field]);
});

it('goes from singed to burned, which prevents work until it is healed', async () => {
  const { stack, run, log, creature, condition, exposure } = expose([flame(spot)]);
  await run(4);
  creature.position = at(7, 7, 1);
  await run(30);
  expect(condition()).toMatchObject({ burns: 'burned', workSpeed: 0, moveSpeed: 0.5 });
  exposure.heal(stack, 7);
  expect(log).toEqual([
    [1, 'clear singed'],
    [4, 'clear burned'],
    [35, 'clear none'],
  ]);
  expect(stack.stateOf(exposure).creatures.size).toBe(0);
});

it.each([
  ['telemetry', { breathing: 'clear', burns: 'none', isContaminated: false, isDead: false, workSpeed: 1 }],
  [
    'debuffs',
    { breathing: 'coughing', burns: 'singed', isContaminated: true, isDead: false, workSpeed: 0.375 },
  ],
  [
    'incapacitation',
    { breathing: 'choking', burns: 'burned', isContaminated: true, isDead: false, workSpeed: 0 },
  ],
])('goes no further than the severity %s', async (severity, expected) => {
  const { run, condition, countersOf, exposure } = expose(
    [{ ...flame(spot), smoke: 7, smokeContamination: 2 }],
    { severity },
  );
  await run(32);
  expect(condition()).toMatchObject(expected);
  expect(countersOf(exposure)).toMatchObject({ burnSamples: 32, contaminatedSamples: 32, deaths: 0 });
});

it.each([
  ['smoke', { cell: spot, smoke: 7 }, 5],
  ['flame', flame(spot), 16],
])('dies of sustained %s, once and for good', async (_, change, tick) => {
  const { run, log, creature, condition, countersOf, exposure } = expose([change], {
    severity: 'death',
    limits: { suffocation: 10 },
  });
  await run(17);
  creature.position = at(7, 7, 1);
  await run(3);
  expect([log.at(-1), condition().isDead, countersOf(exposure).deaths]).toEqual([[tick, 'dead'], true, 1]);
});

it('interrupts work once each time that the workplace comes into danger', async () => {
  const { fire, run, log, creature } = expose([{ cell: 0, smoke: 3 }]);
  creature.workplace = at(0);
  await run(3);
  fire.registerChange({ cell: 0, smoke: 0 });
  await run(2);
  fire.registerChange({ cell: 0, smoke: 3 });
  await run(2);
  expect(log).toEqual([
    [1, 'interrupted'],
    [6, 'interrupted'],
  ]);
});

it('names a malformed creature, and exposes the others', async () => {
  const errors = [];
  const creatures = () => [
    { id: 1, position: { x: Number.NaN, y: 0, z: 0 } },
    { id: 7, position: spot },
  ];
  const { run, condition } = expose([flame(spot)], {
    creatures,
    onError: (error) => errors.push(error.message),
  });
  await run();
  expect([condition().burns, errors]).toEqual(['singed', [expect.stringContaining('position.x')]]);
  expectError(
    () => defineExposure({ creatures, limits: { coughing: 9 } }),
    'invalid-argument',
    'must ascend',
  );
});
