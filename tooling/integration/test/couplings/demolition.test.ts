import { defineAction, LockstepClient, MemoryNetwork, Room } from '@orrery/lockstep';
import { defineGame, defineMember } from '@orrery/runtime';
import { builtInScenes, startScene } from '@orrery/scenes';
import { expect, it } from 'vitest';
import { describeConformance } from '../../src/conformance.js';

const scene = builtInScenes.find(({ name }) => name === 'demolition')!;
const sand = defineMember('sand');

it('in the demolition, the bridge falls in pieces, the boat floats, the lake drains and the ice melts', () => {
  const stack = startScene(scene);
  const world = stack.get(sand);
  const count = (x, y, width, height) => world.countMaterials({ x, y, width, height });
  const [lake, span, ice] = [
    () => count(0, 0, 118, 140).water,
    () => count(170, 60, 100, 50).wood,
    () => count(310, 140, 138, 90).ice,
  ];
  const before = { lake: lake(), span: span(), ice: ice() };
  const runTo = (tick) => {
    while (stack.tickCount < tick) stack.tick();
  };
  runTo(50);
  expect(span()).toBeGreaterThan(0.9 * before.span);
  runTo(420);
  const [boat, ...pieces] = world.pieces.list();
  const { x, y, width, height } = boat.box;
  expect(count(x + 12, y + height, width - 24, 4).water).toBeGreaterThan(3 * (width - 24));
  expect(count(x + 8, y, width - 16, height - 3).water).toBeLessThan(10);
  expect(span()).toBe(0);
  expect(
    pieces.filter(({ box, cellCount, isObstacle }) => !isObstacle && cellCount > 10 && box.y > 170).length,
  ).toBeGreaterThan(1);
  runTo(scene.ticks);
  expect(lake()).toBeLessThan(before.lake / 4);
  expect(ice()).toBeLessThan(before.ice - 50);
  expect(count(340, 0, 108, 70).brick).toBe(0);
});

describeConformance('The scene demolition', {
  createEmpty: () => startScene(scene),
  create() {
    const stack = startScene(scene);
    stack.get(sand).fillRect({ x: 340, y: 90, width: 40, height: 4, material: 'empty' });
    return stack;
  },
  mutators: {
    cut: (stack) => stack.get(sand).fillRect({ x: 340, y: 50, width: 40, height: 1, material: 'empty' }),
    blast: (stack) => stack.get(sand).explode({ x: 74, y: 108, radius: 6 }),
  },
  refusals: { 'an unknown piece': (stack) => stack.get(sand).pieces.destroy(999) },
  observe(stack) {
    for (const { id } of stack.get(sand).pieces.list()) stack.get(sand).pieces.measureImmersion(id);
  },
});

it('two predicting clients blast the demolition apart with no desync', () => {
  const blast = defineAction({
    key: 'blast',
    parse: ({ x, y }) => ({ x, y }),
    apply: ({ x, y }, { get }) => void get(sand).explode({ x, y, radius: 7 }),
  });
  const create = ({ seed }) => ({ members: scene.createMembers({ seed, workers: 1 }) });
  const game = defineGame({ id: 'demolition', version: 1, commands: [blast], create });
  const room = new Room({ game, hashInterval: 1 });
  const network = new MemoryNetwork({ seed: 1, roundTripSeconds: 0.08, jitterSeconds: 0.01 });
  const clients = [0, 1].map(() => new LockstepClient({ game, transport: network.createTransport(room) }));
  const desyncs = [];
  for (const client of clients) client.onDesync((desync) => desyncs.push(desync));
  const targets = [
    { x: 170, y: 98 },
    { x: 358, y: 60 },
    { x: 250, y: 98 },
    { x: 60, y: 108 },
    { x: 210, y: 76 },
  ];
  for (let frame = 0; frame < 240; frame++) {
    if (frame % 40 === 39 && targets.length > 0) clients[targets.length % 2].send(blast, targets.pop());
    for (const each of [network, room, ...clients]) each.update(1 / 60);
  }
  expect(desyncs).toEqual([]);
  for (const client of clients) {
    expect(client.stats.rollbacks).toBeGreaterThan(0);
    expect(client.simulation.get(sand).blasts).toHaveLength(5);
    expect(client.simulation.get(sand).stats.pieces).toBeGreaterThan(4);
  }
});
