import { PhysicsContext } from '@orrery/physics';
import { defineGame, defineMember, defineSystem } from '@orrery/runtime';
import { standardPlugins } from '@orrery/scenes';
import { encodeSave } from '@orrery/serialization';
import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { Workbench } from '../src/index.js';
import { createBench } from './bench.js';

const only = (...names) => standardPlugins.filter(({ name }) => names.includes(name));
const counter = (key, step) =>
  defineSystem({
    key,
    version: 1,
    state: { n: 0 },
    tick: (state) => void Object.assign(state, { n: state.n + step }),
  });

it('knows only the engines of its plug-ins', async () => {
  const { run, refuses } = createBench({ plugins: only('physics') });
  const names = (await run('listOperations')).operations.map(({ op }) => op);
  expect([names.includes('addBody'), names.includes('injectGas')]).toEqual([true, false]);
  await run('createProject');
  expect(Object.keys((await run('observe')).members)).toEqual(['physics']);
  expect(Object.keys(await run('readFrame')).sort()).toEqual(['grids', 'physics', 'revision']);
  await refuses('openScene', { scene: 'docking' }, 'invalid-argument', 'pile-3d');
  await refuses(
    'openScene',
    { scene: 'mixed', openDoors: true },
    'invalid-argument',
    'openDoors is not a known field',
  );
  await refuses('renderSlice', {}, 'unknown-member', 'no grid to draw');
  await run('openFile', { name: 'a.txt', bytes: new TextEncoder().encode('###\n#.#\n###') });
  expect((await run('listBodies')).bodies[0].shape).toBe('tile-grid');
});

it('refuses plug-ins that clash or are malformed, and lets a later one of a name replace an earlier', async () => {
  const reading = { description: '', input: () => ({}), run: () => 7 };
  const create = (plugin) => () => new Workbench({ plugins: [...standardPlugins, plugin] });
  expectError(
    create({ name: 'mine', readings: { addBody: reading } }),
    'duplicate',
    /"physics" and "mine".*addBody/,
  );
  expectError(create({ name: 'mine', readings: { tick: reading } }), 'duplicate', '"tick"');
  expectError(create({ name: 'mine', edits: { apply: reading } }), 'duplicate', '"apply"');
  expectError(create({ name: 'mine', edit: {} }), 'invalid-argument', 'edit');
  expectError(create(undefined), 'invalid-argument', 'plugins');
  const { run } = createBench({
    plugins: [...standardPlugins, { name: 'physics', readings: { addBody: reading } }],
  });
  expect(await run('addBody')).toBe(7);
});

it('gives a quantity that two kinds share to the member that is named, or else to the first', async () => {
  const quantities = { x: { unit: 'entities', read: (context) => context.entityCount } };
  const [ecs] = only('ecs');
  const { run } = createBench({
    plugins: [...only('physics'), { ...ecs, engines: { ecs: { probes: { quantities } } } }],
  });
  await run('createProject', { scene: { members: [{ kind: 'ecs', components: {} }, { kind: 'physics' }] } });
  await run('addEntity');
  await run('addBody', {
    label: 'ball',
    shape: { type: 'sphere', radius: 1 },
    position: { x: 5, y: 0, z: 0 },
  });
  await run('addProbe', { name: 'a', quantity: 'x' });
  await run('addProbe', { name: 'b', quantity: 'x', member: 'physics', body: 'ball' });
  expect((await run('readProbes')).probes.map(({ value, unit }) => `${value} ${unit}`)).toEqual([
    '1 entities',
    '5 m',
  ]);
});

describe("when a scene's own code has changed", () => {
  const pluginOf = (changes, ...members) => ({
    name: 'demo',
    scenes: [
      { name: 'demo', description: '', ticks: 9, options: [], createMembers: () => members, ...changes },
    ],
  });

  async function reopen(op, plugin, wrap = (scene) => ['openScene', { scene }]) {
    const old = createBench({ plugins: [pluginOf({}, counter('clock', 1), counter('spare', 1))] });
    await old.run(...wrap('demo'));
    await old.run('tick', { count: 5 });
    const bench = createBench({ plugins: [plugin] });
    const { project } = await bench.run('openFile', { name: 'old.orrery', bytes: (await old.run(op)).bytes });
    const warnings = (await bench.run('getLog')).entries.filter(({ level }) => level === 'warning');
    return { ...bench, project, warnings: warnings.map(({ message }) => message) };
  }

  const faster = pluginOf({ version: 2 }, counter('clock', 2), counter('spare', 1));

  it.each([
    ['by name', undefined],
    ['from a scene file', (scene) => ['createProject', { scene: { members: [{ kind: 'scene', scene }] } }]],
  ])('its replay, opened %s, says so and opens at its end', async (_, wrap) => {
    const { run, project, warnings } = await reopen('saveReplay', faster, wrap);
    expect([project.tick, warnings]).toEqual([5, [expect.stringMatching(/was version 1, and is now 2/)]]);
    await run('tick');
    expect((await run('getState', { member: 'clock' })).header.state.n).toBe(7);
    // What is saved from now on is of today's version.
    const again = await run('openFile', { name: 'new.orrery', bytes: (await run('saveReplay')).bytes });
    expect(again.project.timeline).toMatchObject({ start: { tick: 5 }, head: { tick: 6 } });
  });

  it('its save follows the members that it has renamed, dropped and added', async () => {
    const patched = pluginOf(
      { version: 2, rename: { clock: 'timer', spare: null } },
      counter('new', 1),
      counter('timer', 1),
    );
    const { run } = await reopen('saveCheckpoint', patched);
    const countOf = async (member) => (await run('getState', { member })).header.state.n;
    expect([await countOf('timer'), await countOf('new')]).toEqual([5, 0]);
  });
});

it('builds a game once around the members that its save lists, used or not', async () => {
  let starts = 0;
  const game = defineGame({
    id: 'guest',
    version: 1,
    create({ get }) {
      starts++;
      get(defineMember('second'));
      return { members: [{ name: 'own', simulation: new PhysicsContext() }, counter('clock', 1)] };
    },
  });
  const members = ['first', 'second', 'third'].map((name) => ({ name, simulation: new PhysicsContext() }));
  members[2].simulation.createBody({ shape: { type: 'sphere', radius: 1 } });
  const bytes = encodeSave(game.start({ members }).captureCheckpoint());
  starts = 0;
  const { run } = createBench({ game });
  await run('openFile', { name: 'a.orrery', bytes });
  const counts = Object.entries((await run('observe')).members).map(([name, each]) => [
    name,
    each.colliderCount,
  ]);
  expect([starts, Object.fromEntries(counts)]).toEqual([1, { first: 0, second: 0, third: 1, own: 0 }]);
});

it('opens a save whose scene file has a set-up edit that is refused today', async () => {
  const pluginOf = (run) => ({
    name: 'rule',
    edits: { prepare: { description: '', input: () => ({}), run } },
  });
  const scene = { members: [{ kind: 'physics' }], setup: [{ op: 'prepare' }] };
  const old = createBench({ plugins: [...only('physics'), pluginOf(() => {})] });
  await old.run('createProject', { scene });
  await old.run('tick');
  const strict = pluginOf((_, world) => world.apply({ member: 'physics', type: 'gone' }));
  const { run, refuses } = createBench({ plugins: [...only('physics'), strict] });
  await refuses('createProject', { scene }, 'unknown-command', 'setup[0]');
  expect(
    (await run('openFile', { name: 'a.orrery', bytes: (await old.run('saveCheckpoint')).bytes })).project
      .tick,
  ).toBe(1);
});

it('says so when there is no GPU, and keeps the project', async () => {
  const { run, refuses } = createBench({ requestDevice: async () => undefined });
  await run('createProject');
  await refuses('openScene', { scene: 'wildfire' }, expect.any(String), 'GPU');
  expect((await run('status')).project.name).toBe('untitled');
});

it('gives sand in frames: a picture when one is asked for and it has changed', async () => {
  const { run } = createBench();
  await run('createProject', {
    scene: { members: [{ kind: 'sand', bounds: { x: 0, y: 0, width: 8, height: 8 } }] },
  });
  expect((await run('readFrame')).sand).toEqual([{ member: 'sand' }]);
  const first = await run('readFrame', { sand: {} });
  expect(first.sand[0].picture).toEqual(await run('readSandFrame'));
  expect((await run('readFrame', { sand: {}, since: first.revision })).sand[0].picture).toBeUndefined();
  await run('fillSandRect', { x: 0, y: 7, width: 8, height: 1, material: 'stone' });
  const { picture } = (await run('readFrame', { sand: {}, since: first.revision })).sand[0];
  expect(picture.pixels).not.toEqual(first.sand[0].picture.pixels);
});
