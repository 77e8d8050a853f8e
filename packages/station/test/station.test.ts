import { AtmosSimulation, realGases } from '@orrery/api';
import { Random } from '@orrery/maths';
import { conformanceTests } from '@orrery/runtime/conformance';
import { coreOf } from '@orrery/runtime/engine';
import { describe, expect, it } from 'vitest';
import * as kinds from '../src/index.js';
import { at, createRig, expectBalanced } from './rig.js';

const { defineDevice, door, pressurePump, Station, vent } = kinds;
const failsWith = (code) => expect.objectContaining({ code });

/** Random calls, each a function of a rig, over 6 by 4 voxels. */
function randomEdits(seed) {
  const random = Random.create(seed);
  const pick = (list) => list[Random.int(random, 0, list.length)];
  const cell = () => at(Random.int(random, 0, 6), Random.int(random, 0, 4));
  const layer = () => pick(['a', 'b']);
  const run = () => {
    const [from, to] = [cell(), cell()];
    return { layer: layer(), path: [from, at(to.x, from.y), to] };
  };
  let count = 0;
  const pipe = () => {
    const options = { ...run(), conductance: pick([0, 50]), burstPressure: pick([2e5, 1e7]) };
    return ({ station }) => station.layPipe(options);
  };
  const device = () => {
    const kind = pick([pressurePump, pressurePump, ...Object.values(kinds).filter((each) => each.tick)]);
    const ports = Object.fromEntries(kind.ports.map((port) => [port, pick([layer(), layer(), cell()])]));
    const settings = 'pressure' in kind.settings ? { pressure: pick([5e4, 4e5]) } : {};
    const options = { name: `d${count++}`, position: cell(), ports, settings };
    return ({ station }) => station.addDevice(kind, options);
  };
  const others = [
    (cut = run()) =>
      ({ station }) =>
        station.cutPipe({ ...cut, path: cut.path.slice(0, 1) }),
    (where = cell(), which = layer()) =>
      ({ station }) =>
        station.burstPipe(where, which),
    (where = cell(), kind = pick(['open', 'open', 'solid', 'void'])) =>
      ({ deck }) =>
        deck.setClassification(where, kind),
    (where = cell()) =>
      ({ deck }) =>
        deck.editBox({ min: where, gases: { 'carbon-dioxide': 30 }, gasTemperature: 400 }),
    (name = `d${Random.int(random, 0, count + 1)}`) =>
      ({ station }) =>
        station.getDevice(name)?.remove(),
    (where = cell(), which = layer()) =>
      ({ station }) =>
        station.getPipeGas(where, which)?.destroy(),
  ];
  return { pipe, device, any: () => pick([pipe, device, device, pick(others), pick(others)])(), pick };
}

const smallRig = (options) => createRig({ width: 6, height: 4, ...options });
const gasOf = ({ deck, station, world }) => [
  deck.computeDigest(),
  station.pipes.map(({ position, layer }) => station.getPipeGas(position, layer)?.energy),
  station.devices.map(({ name, state }) => [name, state]),
  world.getLedger(),
];
const seeds = Array.from({ length: Number(process.env.ORRERY_SEEDS ?? 12) }, (_, seed) => seed);

describe('with random pipes and devices', () => {
  it('the ledger stays exact, and a rewound or fresh world runs on as the first did', () => {
    let pumped = 0;
    for (const seed of seeds) {
      const { any, pick } = randomEdits(seed);
      const script = Array.from({ length: 60 }, any);
      const play = (rig, from, after) => {
        for (let step = from; step < script.length; step++) {
          script[step](rig);
          rig.run(0.1);
          after(step, rig.stack.computeStateHash());
        }
        expectBalanced(rig.world);
      };
      const rig = smallRig({ config: { expansionWork: seed % 2 === 1 } });
      const history = [];
      play(rig, 0, (_, hash) => history.push({ hash, checkpoint: rig.stack.captureCheckpoint() }));
      pumped += rig.world.containers.filter(({ totalMoles }) => totalMoles > 0).length;
      // The fresh one starts with every device awake, so it also shows that sleep changes nothing.
      for (const target of [rig, rig, smallRig()]) {
        const from = history.indexOf(pick(history));
        const { checkpoint } = history[from];
        target.stack.restoreCheckpoint(target === rig ? checkpoint : structuredClone(checkpoint));
        expectBalanced(target.world);
        play(target, from + 1, (step, hash) =>
          expect(hash, `seed ${seed}, step ${step}`).toBe(history[step].hash),
        );
        if (target !== rig) target.stack.dispose();
      }
      rig.stack.dispose();
    }
    expect(pumped).toBeGreaterThan(seeds.length);
  });

  it('neither the order of creation nor the chunk size changes anything', () => {
    for (const seed of seeds) {
      const edits = randomEdits(seed);
      const pipes = ['a', 'b'].flatMap((layer) =>
        [0, 1, 3].map(
          (y) =>
            ({ station }) =>
              station.layPipe({ layer, path: [at(0, y), at(5, y)], conductance: 5, burstPressure: 3e5 }),
        ),
      );
      const devices = Array.from({ length: 25 }, edits.device);
      const [first, second] = [[...pipes, ...devices], [...pipes, ...devices].reverse()].map(
        (script, index) => {
          const rig = smallRig({ chunk: [2, 5][index] });
          const faces = new Set();
          for (const edit of script) edit(rig);
          // Of two doors on one face, the later has the say, so both go.
          for (const device of rig.station.devices) {
            const own = device.kind.barriers?.(device).map(({ position }) => JSON.stringify(position)) ?? [];
            if (own.some((face) => faces.has(face))) device.remove();
            for (const face of own) faces.add(face);
          }
          rig.run(4);
          const gas = gasOf(rig);
          rig.stack.dispose();
          return gas;
        },
      );
      expect(second, `seed ${seed}`).toEqual(first);
    }
  });
});

describe('a device of your own', () => {
  let ticks = 0;
  const beacon = defineDevice({
    name: 'beacon',
    ports: ['air'],
    settings: { above: 120_000 },
    start: () => ({ seconds: 0 }),
    tick({ settings, state, ports, deltaSeconds }) {
      ticks++;
      if (ports.air.pressure > settings.above) state.seconds += deltaSeconds;
    },
  });

  it('sleeps until what it has read changes, and its rollback shares what has not', () => {
    const { station, deck, stack, run } = createRig({ devices: [beacon] });
    deck.setClassification(at(2), 'solid');
    deck.editBox({ min: at(0), max: at(7), air: true });
    const own = station.addDevice(beacon, { position: at(7) });
    station.layPipe({ path: [at(0), at(40)] });
    run(1);
    const saved = stack.captureCheckpoint();
    ticks = 0;
    deck.addGas(at(0), { gas: 'argon', moles: 50 });
    run(1);
    const revisions = [station.pipeRevision, station.deviceRevision];
    stack.restoreCheckpoint(saved);
    run(1);
    expect([ticks, station.pipeRevision, station.deviceRevision]).toEqual([0, ...revisions]);
    deck.editBox({ min: at(3), max: at(7), air: { pressure: 200_000 } });
    run(1);
    expect(own.state.seconds).toBeCloseTo(1, 9);
  });

  it('is needed to load its save, and a patch may rename it and add settings', () => {
    const { station, stack } = createRig({ devices: [beacon] });
    station.addDevice(beacon, { name: 'mine', position: at(0), settings: { above: 5 } });
    const saved = stack.captureCheckpoint();
    expect(() => createRig().stack.restoreCheckpoint(saved)).toThrow(/kind of device "beacon"/);
    const patched = createRig({
      devices: [defineDevice({ ...beacon, name: 'lamp', settings: { above: 1, isOn: true } })],
    });
    coreOf(patched.stack).restoreSave(saved, new Map([['station:beacon', 'lamp']]));
    expect(patched.station.getDevice('mine').settings).toEqual({ above: 5, isOn: true });
  });
});

it('moves into a save from before the game had a station, and leaves that save’s containers alone', () => {
  const old = createRig();
  old.tank(1, { argon: 5 });
  const checkpoint = old.stack.captureCheckpoint();
  const save = { ...checkpoint, members: checkpoint.members.filter(({ name }) => name !== 'station') };

  const { station, stack, world, deck, tank, run } = createRig();
  station.layPipe({ path: [at(0), at(1)] });
  station.addDevice(pressurePump, {
    position: at(0),
    ports: { inlet: tank(1, { helium: 2 }), outlet: 'main' },
  });
  station.addDevice(door, { position: at(3) });
  coreOf(stack).restoreSave(save, new Map());
  run(1);
  expect([world.containers[0].totalMoles, world.containers[0].volume]).toEqual([5, 1]);
  expect(station.getPipeGas(at(1)).getMoles('helium')).toBe(2);
  expect(deck.rooms.list().length).toBe(2);
  expectBalanced(world);
});

it('a handle follows its device through rewinds, and never names another', () => {
  const { station, stack, run } = createRig();
  const add = () => station.addDevice(door, { name: 'hatch', position: at(2) });
  const first = add();
  const saved = stack.captureCheckpoint();
  first.remove();
  run(0.1);
  const second = add();
  expect(() => first.set({ isOpen: true })).toThrow(failsWith('stale-handle'));
  stack.restoreCheckpoint(saved);
  expect([first.isAlive, second.isAlive, station.getDevice('hatch', vent)]).toEqual([true, false, undefined]);
});

it('says what is wrong', () => {
  const { station } = createRig();
  const add = (kind, options) => () => station.addDevice(kind, { position: at(0), ...options });
  expect(add(vent, {})).toThrow(/ports.*leaves out "pipe", "air"/);
  expect(add(vent, { ports: { pipe: 'a' }, settings: { presure: 1 } })).toThrow(/no option "presure"/);
  expect(add(kinds.scrubber, { ports: { pipe: 'a' }, settings: { gases: ['smoke'] } })).toThrow(
    failsWith('unknown-gas'),
  );
  expect(add(defineDevice({ name: 'mine', tick() {} }))).toThrow(/option devices/);
  expect(() => station.layPipe({ path: [at(0), at(1, 1)] })).toThrow(/path\[1\].*not in line/);
  expect(() => station.layPipe({ path: [at(0), at(1e9)] })).toThrow(failsWith('limit-exceeded'));
  expect(() => new Station(new AtmosSimulation({ config: { gases: realGases } })).tick()).toThrow(
    /one Stack/,
  );
});

describe('a station in a stack', () => {
  const stationOf = (stack) => stack.get({ name: 'station' });
  const tests = conformanceTests({
    create: () => createRig().stack,
    mutators: {
      layPipe: (stack) => stationOf(stack).layPipe({ path: [at(0), at(7)], conductance: 3 }),
      addPump: (stack) =>
        stationOf(stack).addDevice(pressurePump, {
          name: 'pump',
          position: at(0),
          ports: { outlet: 'main' },
        }),
      addDoor: (stack) => stationOf(stack).addDevice(door, { name: 'door', position: at(2) }),
      set: (stack) => stationOf(stack).getDevice('door').set({ isOpen: true }),
      cutPipe: (stack) => stationOf(stack).cutPipe({ path: [at(5)] }),
      burstPipe: (stack) => stationOf(stack).burstPipe(at(2)),
      moveTo: (stack) => stationOf(stack).getDevice('door').moveTo(at(4)),
      connect: (stack) =>
        stationOf(stack)
          .getDevice('pump')
          .connect({ outlet: { ...at(7), layer: 'main' } }),
      remove: (stack) => stationOf(stack).getDevice('door').remove(),
    },
    refusals: {
      'a door in the floor of a flat deck': (stack) =>
        stationOf(stack).addDevice(door, { position: at(0), settings: { face: '+z' } }),
      'no such device': (stack) =>
        stack.apply({ member: 'station', type: 'setDevice', args: { name: 'x', settings: {} } }),
      'no arguments': (stack) => stack.apply({ member: 'station', type: 'layPipe' }),
    },
    observe: (stack) => [
      stationOf(stack).pipes,
      stationOf(stack).devices,
      stationOf(stack).simulation.rooms.list(),
    ],
    quietTicks: 4,
  });
  for (const { name, run } of tests) it(name, run);
});
