import { Stack, Timeline } from '@orrery/runtime';
import { expect, it, onTestFinished, vi } from 'vitest';
import { at, createFire, device, fill, readTexel, run } from './support.js';

/** Counts the calls of `mapAsync`, which all buffers share through their prototype. */
function countMappings() {
  const spy = vi.spyOn(Object.getPrototypeOf(device.createBuffer({ size: 4, usage: 9 })), 'mapAsync');
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.calls.length;
}

/** Plays live, with a hash in each tick for the seek to check, and then seeks from the start. */
async function playAgain(fire, ticks, afterTick = () => {}) {
  const timeline = new Timeline(fire, { hashInterval: 1, checkpointInterval: 1000 });
  await run(fire, ticks, afterTick);
  const hash = fire.computeStateHash();
  await timeline.seek({ tickCount: 0, sequence: 0 });
  const mappings = countMappings();
  await timeline.seek(timeline.head);
  expect(fire.computeStateHash()).toBe(hash);
  return { timeline, mappings: mappings() };
}

const size = at(40, 24, 3);
const meadow = [
  ...fill(size, at(0), at(40, 24, 1), { material: 'vegetation' }),
  { cell: at(4, 12), heat: 15 },
];

it.each(['frontier', 'full'])('replays 80 ticks with a handful of mappings, by %s', async (dispatch) => {
  const fire = createFire(size, meadow, { dispatch, wind: { x: 5, y: 1 } });
  expect((await playAgain(fire, 80)).mappings).toBeLessThanOrEqual(6);
  expect(fire.burningCount).toBeGreaterThan(20);
});

it.each([
  ['a change', (fire) => fire.registerChange({ cell: fire.tickCount * 7, heat: 15 })],
  ['a new wind', (fire) => fire.setWind({ x: 0, y: (fire.tickCount % 7) - 3 })],
  ['new parameters', (fire) => fire.setParameters({ spread: fire.tickCount })],
])('drops the steps that it ran ahead when %s arrives', async (_, command) => {
  const afterTick = (fire) => fire.tickCount % 13 === 0 && command(fire);
  expect((await playAgain(createFire(size, meadow), 80, afterTick)).mappings).toBeLessThanOrEqual(12);
});

it('batches in a faster stack too', async () => {
  const stack = new Stack({
    members: [{ name: 'fire', simulation: createFire(size, meadow) }],
    tickRate: 12,
  });
  expect((await playAgain(stack, 3 * 40)).mappings).toBeLessThanOrEqual(5);
});

it('runs nothing ahead of a fire that is changed in every tick', async () => {
  const afterTick = (fire) => fire.registerChange({ cell: fire.tickCount, heat: 15 });
  const fire = createFire(size, meadow);
  const { timeline } = await playAgain(fire, 20, afterTick);
  await timeline.seek({ tickCount: 0, sequence: 0 });
  const submit = vi.spyOn(device.queue, 'submit');
  onTestFinished(() => submit.mockRestore());
  await timeline.seek(timeline.head);
  // A step and its readback, and one short batch before the first change is seen.
  expect(submit.mock.calls.length).toBeLessThanOrEqual(2 * 20 + 4);
});

it.each([
  ['the first step of a batch', 8, { ignitionPoint: 1, spread: 0 }],
  ['a later one', 0, { ignitionPoint: 1, spread: 256 }],
])('replays a fire that outgrows the room for %s', async (_, heat, parameters) => {
  const large = at(24, 24, 24);
  const wood = fill(large, at(0), large, { material: 'tree', heat });
  const fire = createFire(large, [...wood, { cell: at(12, 12, 12), heat: 15 }], {
    parameters: heat > 0 ? { ignitionPoint: 18, cooling: 1, heatLossCooling: 0, heatCooling: 0 } : parameters,
  });
  await playAgain(fire, 18, ({ tickCount }) => tickCount === 8 && fire.setParameters(parameters));
  expect(fire.burningCount + fire.burntCount).toBe(24 ** 3);
});

it('draws the tick that was sought, not one that was run ahead, and plays on from there', async () => {
  const fire = createFire(size, meadow);
  const { timeline } = await playAgain(fire, 30);
  await timeline.seek({ tickCount: 7, sequence: 0 });
  await fire.whenReady();
  for (let x = 0; x < 12; x++)
    expect((await readTexel(fire.visuals.details, at(x, 12)))[1]).toBe(17 * fire.getCell(at(x, 12)).heat);
  timeline.continueFromHere();
  const live = await run(createFire(size, meadow), 7);
  for (const each of [fire, live]) (await run(each, 2)).registerChange({ cell: at(30, 3), heat: 15 });
  expect((await run(fire, 12)).computeStateHash()).toBe((await run(live, 12)).computeStateHash());
});
