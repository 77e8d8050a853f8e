import { expect, it } from 'vitest';
import { airAlarm, airlock, door, firelock, vent } from '../src/index.js';
import { at, createRig, expectBalanced, expectNear } from './rig.js';

it.each([10, 60])(
  'a door slides in its seconds at %i Hz, joins two rooms, and displaces no gas',
  (tickRate) => {
    const { station, deck, run, timeUntil, events } = createRig({ tickRate, height: 2 });
    const digest = deck.computeDigest();
    const hatch = station.addDevice(door, { position: at(3), settings: { width: 2, seconds: 1 } });
    expect(deck.rooms.list().length).toBe(2);
    hatch.set({ isOpen: true });
    expect(timeUntil(() => deck.getBarrier(at(3, 1), '+x').open === 1)).toBe(1);
    expect(deck.rooms.list().length).toBe(1);
    hatch.set({ isOpen: false });
    run(2);
    expect([events, deck.computeDigest()]).toEqual([['opened', 'closed'], digest]);
    hatch.moveTo(at(5));
    expect(deck.getBarriers().map(({ position }) => position)).toEqual([at(5), at(5, 1)]);
    hatch.remove();
    expect(deck.getBarriers()).toEqual([]);
  },
);

it.each([
  [at(3), '+x'],
  [at(4), '-x'],
])('a door and a firelock on one face pass gas only while both are open, from %j', (position, face) => {
  const { station, deck, stack, run } = createRig();
  const open = () => deck.getBarrier(at(3), '+x')?.open;
  const hatch = station.addDevice(door, { position: at(3) });
  const lock = station.addDevice(firelock, { position, settings: { face } });
  expect(open()).toBe(0);
  const shut = stack.captureCheckpoint();

  lock.set({ minPressure: 120_000 });
  run(1);
  hatch.set({ isOpen: true });
  run(1);
  expect([hatch.state.open, open()]).toEqual([1, 0]);
  lock.remove();
  expect(open()).toBe(1);
  hatch.remove();
  expect(open()).toBeUndefined();

  stack.restoreCheckpoint(shut);
  lock.remove();
  expect(open()).toBe(0);
});

it('a door gets its barrier when its chunk comes or comes back, whatever the history', () => {
  const { station, deck, stack } = createRig();
  station.addDevice(door, { position: at(0), settings: { face: '-x' } });
  stack.tick();
  const changes = [
    () => deck.createChunk(at(-1)),
    () => deck.removeBarrier(at(0), '-x'),
    () => {
      deck.getChunk(at(-1)).destroy();
      deck.createChunk(at(-1));
    },
  ];
  for (const change of changes) {
    change();
    const before = stack.captureCheckpoint();
    const hashes = [stack, stack, createRig().stack].map((each, index) => {
      if (index > 0) each.restoreCheckpoint(before);
      for (let tick = 0; tick < 20; tick++) each.tick();
      return each.computeStateHash();
    });
    expect(new Set(hashes).size).toBe(1);
    expect([deck.getBarrier(at(0), '-x')?.open, deck.sample(at(-1)).pressure]).toEqual([0, 0]);
  }
});

it('a breach drops the firelock, the vent waits, and after the patch the room refills and the firelock lifts', () => {
  const { station, deck, world, tank, run, timeUntil, events } = createRig({ width: 24, height: 4 });
  deck.editBox({ min: at(8, 1), max: at(8, 3), classification: 'solid', clearGas: true });
  const pipe = tank(5, { oxygen: 2100, nitrogen: 7900 });
  const lock = station.addDevice(firelock, { position: at(8) });
  const alarm = station.addDevice(airAlarm, { position: at(4, 2) });
  for (const x of [4, 16]) station.addDevice(vent, { position: at(x, 2), ports: { pipe } });
  deck.setClassification(at(0, 3), 'void');
  run(30);
  expect([lock.state.open, alarm.state.problem]).toEqual([0, 'low-pressure']);
  expectNear(deck.sample(at(20)).pressure, 101_325);
  const held = pipe.totalMoles;
  run(5);
  // A vent that blew would take 200 mol.
  expect(held - pipe.totalMoles).toBeLessThan(5);

  deck.setClassification(at(0, 3), 'solid');
  expectNear(
    timeUntil(() => lock.state.open === 1),
    31,
    0.15,
  );
  expect(events.sort()).toEqual(['alarm', 'all-clear', 'dropped', 'lifted']);
  expectBalanced(world);
});

it('a firelock obeys its alarms, unless it is forced', () => {
  const { station, deck, run } = createRig();
  const alarm = station.addDevice(airAlarm, { position: at(0) });
  const lock = station.addDevice(firelock, { position: at(5), settings: { alarms: [alarm.name] } });
  run(1);
  deck.editBox({ min: at(0), max: at(7), gases: { 'carbon-dioxide': 1 } });
  run(1);
  expect([alarm.state.problem, lock.state.open]).toEqual(['toxic', 0]);
  lock.set({ isForced: true });
  run(1);
  expect(lock.state.open).toBe(1);
});

function withAirlock(outside, hasPipe = true) {
  const rig = createRig();
  const { station, deck, stack } = rig;
  const ports = hasPipe ? { pipe: rig.tank(1, { oxygen: 42, nitrogen: 158 }) } : {};
  const lock = station.addDevice(airlock, { position: at(4), ports, settings: { length: 2 } });
  outside(deck, { min: at(6), max: at(7) });
  const cycle = (side) => {
    lock.set({ side });
    const phases = new Set();
    while (lock.state[side] < 1) {
      stack.tick();
      phases.add(lock.state.phase);
      expect(lock.state.inner * lock.state.outer).toBe(0);
      expect(stack.tickCount).toBeLessThan(1000);
    }
    rig.run(3);
    return [...phases];
  };
  return { ...rig, cycle };
}

it.each([true, false])('an airlock loses no more than its tolerance to space, with a pipe: %s', (hasPipe) => {
  const { deck, world, cycle, events } = withAirlock(
    (deck, box) => deck.editBox({ ...box, classification: 'void', clearGas: true }),
    hasPipe,
  );
  expect(cycle('outer')).toEqual(['closing', 'draining', 'opening', 'open']);
  expect(cycle('inner')).toEqual(['closing', 'filling', 'opening', 'open']);
  // 2 m³ at just under 2 kPa.
  expectNear(world.getLedger().vented.moles, 1.6, 0.1);
  expectNear(deck.sample(at(0)).pressure, 101_325);
  expect(events).toEqual(['cycled', 'cycled']);
  expectBalanced(world);
});

it('an airlock keeps a planet’s air out', () => {
  const { deck, cycle } = withAirlock((deck, box) => deck.outside.fill({ ...box, gases: { methane: 60 } }));
  cycle('outer');
  expect(deck.sampleMoles(at(4), 'methane')).toBeGreaterThan(55);
  cycle('inner');
  // Of the 120 mol that were in the chamber.
  expect(deck.rooms.at(at(0)).measure().moles.methane).toBeLessThan(1.7);
});
