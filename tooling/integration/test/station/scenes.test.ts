import { Random } from '@orrery/maths';
import { isOrreryError } from '@orrery/runtime';
import { builtInScenes, startScene, stationMember } from '@orrery/scenes';
import { breather } from '@orrery/station';
import { Workbench } from '@orrery/workbench';
import { describe, expect, it } from 'vitest';
import { describeConformance } from '../../src/conformance.js';

const at = (x, y = 0, z = 0) => ({ x, y, z });
const sceneNamed = (wanted) => builtInScenes.find(({ name }) => name === wanted);

function expectBalanced(world) {
  const { added, ...losses } = world.getLedger();
  for (const quantity of ['amount', 'energy'])
    expect(
      Object.values(losses).reduce((sum, each) => sum + each[quantity], world.getTotals()[quantity]),
    ).toBe(added[quantity]);
}

describe('life-support', () => {
  const scene = sceneNamed('life-support');

  it('keeps its crew breathing through a breach, and refills the patched room by itself', () => {
    const stack = startScene(scene);
    const station = stack.get(stationMember);
    const deck = station.simulation;
    const crew = station.devices.filter(({ kind }) => kind === breather);
    const events = [];
    const lowest = { laboratory: Infinity, galley: Infinity };
    station.onEvent(({ type, device }) => device.startsWith('laboratory') && events.push(type));
    for (let tick = 0; tick < scene.ticks; tick++) {
      stack.tick();
      expect(crew.map(({ state }) => state.problem)).toEqual(['none', 'none', 'none', 'none']);
      lowest.laboratory = Math.min(lowest.laboratory, deck.sample(at(21, 3)).pressure);
      lowest.galley = Math.min(lowest.galley, deck.sample(at(5, 3)).pressure);
    }
    expect(events.toSorted()).toEqual(['alarm', 'all-clear', 'dropped', 'lifted']);
    expect([lowest.laboratory < 1000, lowest.galley > 90_000]).toEqual([true, true]);
    expect(deck.sample(at(21, 3)).pressure / 101_325).toBeCloseTo(1, 1);
    // The sleeper breathes out 0.55 mol behind a shut door, and the scrubber has taken a good part of it away.
    expect(deck.rooms.at(at(13, 3)).measure().moles['carbon-dioxide']).toBeLessThan(0.45);
    expectBalanced(deck.world);
  });

  it('survives random edits from the tools', async () => {
    for (let seed = 0; seed < 3; seed++) {
      const random = Random.create(seed);
      const pick = (list) => list[Random.int(random, 0, list.length)];
      const cell = () => at(Random.int(random, 0, 30), Random.int(random, 0, 16));
      const workbench = new Workbench();
      await workbench.run({ op: 'openScene', scene: scene.name });
      const { devices } = await workbench.run({ op: 'listDevices' });
      const { kinds } = await workbench.run({ op: 'listDeviceKinds' });
      const extremes = ({ settings }) =>
        Object.fromEntries(
          Object.entries(settings).flatMap(([key, value]) =>
            typeof value === 'number' && pick([0, 0, 1]) ? [[key, pick([0, 1, 16, 1e5, 1e9])]] : [],
          ),
        );
      const layer = () => pick(['supply', 'waste']);
      const edits = [
        () => ({ op: pick(['layPipe', 'cutPipe']), path: [cell()], layer: layer() }),
        () => ({ op: 'burstPipe', position: { ...cell(), y: 7 }, layer: 'supply' }),
        (kind = pick(kinds)) => ({
          op: 'addDevice',
          kind: kind.name,
          position: { ...cell(), y: pick([7, 8]) },
          ports: Object.fromEntries(kind.ports.map((port) => [port, pick([layer(), cell()])])),
          settings: extremes(kind),
        }),
        (device = pick(devices)) => ({ op: 'setDevice', name: device.name, settings: extremes(device) }),
        () => ({ op: 'removeDevice', name: pick(devices).name }),
        () => ({ op: 'editRegion', min: cell(), classification: pick(['open', 'solid', 'void']) }),
        () => ({ op: 'fillOutside', min: cell(), air: true }),
        () => ({ op: 'fillSolids', min: cell(), max: cell(), material: 'steel', temperature: 900 }),
        () =>
          pick([
            { op: 'removeChunk', chunk: at(1) },
            { op: 'addChunk', chunk: at(1) },
            { op: 'removeContainer', container: 2 ** 24 + Random.int(random, 0, 6) },
          ]),
      ];
      let accepted = 0;
      for (let step = 0; step < 70; step++) {
        await workbench.run(pick(edits)()).then(
          () => accepted++,
          (error) => expect(isOrreryError(error), String(error)).toBe(true),
        );
        await workbench.run({ op: 'tick', count: 2 });
      }
      expect(accepted).toBeGreaterThan(35);
      workbench.dispose();
    }
  });
});

it('smoke-shaft ends in layers: smoke above and up the shaft, carbon dioxide below, and air between', () => {
  const scene = sceneNamed('smoke-shaft');
  const stack = startScene(scene);
  const deck = stack.get(stationMember).simulation;
  for (let tick = 0; tick < scene.ticks; tick++) stack.tick();
  const share = (gas, cell) => deck.sampleMoles(cell, gas) / deck.sample(cell).totalMoles;
  const [floor, middle, ceiling, top] = [at(7, 4, 1), at(7, 4, 4), at(7, 4, 7), at(12, 5, 14)];
  expect(share('carbon-dioxide', floor)).toBeGreaterThan(Math.max(0.1, 5 * share('carbon-dioxide', middle)));
  for (const high of [ceiling, top])
    expect(share('smoke', high)).toBeGreaterThan(Math.max(0.02, 3 * share('smoke', middle)));
  expectBalanced(deck.world);
});

for (const [name, ticks] of [
  ['life-support', 95],
  ['smoke-shaft', 5],
]) {
  describeConformance(`the scene ${name}`, {
    create() {
      const stack = startScene(sceneNamed(name));
      for (let tick = 0; tick < ticks; tick++) stack.tick();
      return stack;
    },
    createEmpty: () => startScene(sceneNamed(name)),
    mutators: {
      addGas: (stack) =>
        stack
          .get({ name: 'atmos' })
          .simulations[0].addGas(at(3, 3, name === 'smoke-shaft' ? 3 : 0), { gas: 'argon', moles: 9 }),
    },
    refusals: { 'unknown member': (stack) => stack.apply({ member: 'sand', type: 'pour' }) },
    quietTicks: 10,
  });
}

it('a scene file builds a station, which is probed, saved and opened again', async () => {
  const workbench = new Workbench();
  const scene = {
    members: [{ kind: 'atmos' }, { kind: 'station' }],
    setup: [
      { op: 'addSimulation', flat: true, chunkSize: at(4, 4, 1) },
      { op: 'addChunk', chunk: at(0) },
      { op: 'editRegion', min: at(0), max: at(3, 3), air: true },
      { op: 'addContainer', volume: 1, label: 'tank' },
      { op: 'layPipe', path: [at(0), at(3)] },
      { op: 'addDevice', kind: 'pressure-pump', name: 'pump', position: at(0), ports: { outlet: 'main' } },
      {
        op: 'addDevice',
        kind: 'canister-port',
        position: at(3),
        ports: { pipe: 'main', canister: { container: 'tank' } },
      },
      { op: 'addDevice', kind: 'door', position: at(1), settings: { width: 4 } },
    ],
    schedule: [{ tick: 5, op: 'setDevice', name: 'pump', settings: { pressure: 50_000 } }],
  };
  await workbench.run({ op: 'createProject', scene });
  await workbench.run({ op: 'addProbe', name: 'pipe', quantity: 'pipePressure', position: at(2) });
  await workbench.run({ op: 'tick', count: 200 });
  expect((await workbench.run({ op: 'readProbes' })).probes[0].value / 50_000).toBeCloseTo(1, 3);
  const { rooms } = await workbench.run({ op: 'listRooms' });
  // The pump has drawn 1.4 m³ at 50 kPa from the first room's 8 m³.
  expect(rooms.map(({ pressure }) => Math.round(pressure / 1000))).toEqual([93, 101]);

  const { hash } = await workbench.run({ op: 'observe' });
  const { bytes } = await workbench.run({ op: 'saveCheckpoint' });
  const other = new Workbench();
  await other.run({ op: 'openFile', bytes, name: 'station.orrery' });
  expect((await other.run({ op: 'observe' })).hash).toBe(hash);
});
