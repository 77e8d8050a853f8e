// biome-ignore-all lint/correctness/noComponentHookFactories: each test defines its own components, once.

import { Context, defineRegistry, field } from '@orrery/ecs';
import { LockstepClient, MemoryNetwork, Room } from '@orrery/lockstep';
import { defineCommand, defineEffect, defineGame, defineMember, defineSystem, Table } from '@orrery/runtime';
import { act, createElement as h, Profiler, Suspense, use } from 'react';
import { renderToString } from 'react-dom/server';
import { expect, test, vi } from 'vitest';
import { Follow, Physics } from '../src/fiber.js';
import {
  useComponent,
  useConnection,
  useEntities,
  useSystemState,
  useWorld,
  useWorldEffect,
  WorldProvider,
} from '../src/index.js';
import { createStage } from './stage.js';

const registry = defineRegistry({ position: field('vec3'), health: field('i32') });
const ecs = defineMember('ecs');
const chime = defineEffect('chime');
const clock = defineSystem({
  key: 'clock',
  version: 1,
  state: { ticks: 0 },
  tick(state, { emit }) {
    if (++state.ticks % 10 === 0) emit(chime, state.ticks);
  },
});
const scores = defineSystem({ key: 'scores', version: 1, state: { byPlayer: new Table() }, tick() {} });
const score = defineCommand({ key: 'score', apply: (_, { stateOf }) => stateOf(scores).byPlayer.set(0, 1) });
const game = defineGame({
  id: 'test',
  version: 1,
  commands: [score],
  create: () => ({ members: [clock, scores, ecs.use(new Context({ registry }))] }),
});

/** An element that calls a hook, and logs its value at each commit. */
function probe(useValue) {
  const log = [];
  let value;
  const Probe = () => {
    value = useValue();
    return null;
  };
  return { log, element: h(Profiler, { id: 'probe', onRender: () => log.push(value) }, h(Probe)) };
}

test('the provider runs one world, which outlives a suspension, and disposes it', async () => {
  const { show, play } = await createStage();
  const worlds = [];
  const create = () => worlds[worlds.push(game.start()) - 1];
  const Waiting = ({ promise }) => use(promise);
  const app = (child, paused) =>
    h(Suspense, null, h(WorldProvider, { create: () => create(), paused }, child));
  await show(app());
  await play(11);
  await show(app(h(Waiting, { promise: new Promise(() => {}) })));
  await show(app(null, true));
  await play(5);
  expect(worlds.map(({ tickCount }) => tickCount)).toEqual([10]);
  await show(null);
  await play(1);
  expect(worlds.every(({ isDisposed }) => isDisposed)).toBe(true);
});

test('system state renders only on change, and an effect plays once', async () => {
  const { show, play } = await createStage();
  const world = game.start();
  const played = vi.fn();
  const tens = probe(() => useSystemState(clock, ({ ticks }) => ({ tens: Math.floor(ticks / 10) })).tens);
  const table = probe(() => useSystemState(scores).byPlayer.size);
  const still = probe(() => [useWorldEffect(chime, ({ payload }) => played(payload)), useWorld()]);
  await show(h(WorldProvider, { world }, tens.element, table.element, still.element));
  await play(15);
  world.apply(score.create());
  await play(15);
  expect([tens.log, table.log, still.log.length, played.mock.calls]).toEqual([
    [0, 1, 2],
    [0, 1],
    1,
    [[10], [20]],
  ]);
  await show(null);
  expect(world.isDisposed).toBe(false);
});

test('entities and components follow a rewind, and moving renders nothing', async () => {
  const { show, play, scene } = await createStage();
  const world = game.start();
  const context = world.get(ecs);
  const rendered = vi.fn();
  const Unit = ({ item }) =>
    h(Follow, { item }, h('group', { name: `health ${useComponent(item, registry.health)}` }));
  const Units = () =>
    useEntities({ include: [registry.position], position: registry.position }).map((item) =>
      h(Unit, { key: item.identity, item }),
    );
  await show(h(WorldProvider, { world }, h(Profiler, { id: 'units', onRender: rendered }, h(Units))));
  const shown = async () => {
    await play(2);
    return scene.children.map(({ position, children }) => `${children[0].name} at ${position.x}`);
  };
  const before = world.captureCheckpoint();
  const unit = context.createEntity({ position: { x: 1, y: 0, z: 0 }, health: 9 });
  expect(await shown()).toEqual(['health 9 at 1']);
  rendered.mockClear();
  context.set(unit, registry.position, { x: 2, y: 0, z: 0 });
  await play(2);
  expect([await shown(), rendered.mock.calls]).toEqual([['health 9 at 2'], []]);
  context.set(unit, registry.health, 5);
  expect(await shown()).toEqual(['health 5 at 2']);
  world.restoreCheckpoint(before);
  expect(context.createEntity({ position: { x: 7, y: 0, z: 0 }, health: 1 })).toBe(unit);
  expect(await shown()).toEqual(['health 1 at 7']);
});

test('a client takes one seat under StrictMode, and reports its connection', async () => {
  const { show, play } = await createStage();
  const room = new Room({ game });
  const network = new MemoryNetwork({ roundTripSeconds: 0.05 });
  const connection = probe(() => useConnection());
  const create = () => new LockstepClient({ game, transport: network.createTransport(room) });
  const run = async () => {
    for (let i = 0; i < 30; i++) {
      await act(async () => {
        for (const part of [network, room]) part.update(1 / 60);
      });
      await play(1);
    }
  };
  await show(h(WorldProvider, { create }, connection.element));
  await run();
  expect(room.players).toHaveLength(1);
  room.kick(connection.log.at(-1).player, 'enough');
  await run();
  const statuses = connection.log.map(({ status }) => status);
  expect(statuses.filter((status) => status !== 'loading')).toEqual(['connecting', 'playing', 'closed']);
  expect(connection.log.at(-1).error.code).toBe('kicked');
});

test('a server renders the fallback and makes no world, and mistakes are named', () => {
  const create = vi.fn();
  expect(renderToString(h(WorldProvider, { create, fallback: 'wait' }, 'game'))).toBe('wait');
  expect([renderToString(h(Physics)), create.mock.calls]).toEqual(['', []]);
  expect(() => renderToString(h(WorldProvider))).toThrow('either create or world');
  expect(() => renderToString(probe(useWorld).element)).toThrow('inside <WorldProvider>');
});
