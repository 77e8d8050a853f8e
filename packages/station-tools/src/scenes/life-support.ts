import { applyDeckPlan, atmosMember, createDeck, createGasWorld } from '@orrery/atmos-tools';
import { readDeckPlan } from '@orrery/levels';
import type { Int3 } from '@orrery/maths';
import { defineMember, defineSystem, type MemberKey } from '@orrery/runtime';
import {
  airAlarm,
  airlock,
  breather,
  canisterPort,
  defineDevice,
  door,
  firelock,
  mixer,
  Station,
  scrubber,
  vent,
} from '@orrery/station';
import type { Scene } from '@orrery/toolkit';

/** The station of a scene that has one. */
export const stationMember: MemberKey<Station> = /* @__PURE__ */ defineMember('station');

const PLAN = `
 #########################
 #.......#.......#.......#
 #.......#.......#.......#
 #.......#.......#.......#
 #.......#.......#.......#
 ####.#######.#######.#######
 #...........................
 #...........................
 ####.#######.#######.#######
 #.......#.......#.......#
 #.......#.......#.......#
 #.......#.......#.......#
 #.......#.......#.......#
 #########################`;

const at = (x: number, y: number): Int3 => ({ x, y, z: 0 });

/** The x of each room's doorway, and the y of its middle. The last is the plant room. */
const rooms = [
  { name: 'galley', x: 5, y: 3, hasDoor: false },
  { name: 'quarters', x: 13, y: 3, hasDoor: true },
  { name: 'laboratory', x: 21, y: 3, hasDoor: false },
  { name: 'stores', x: 13, y: 12, hasDoor: false },
  { name: 'workshop', x: 21, y: 12, hasDoor: false },
  { name: 'plant', x: 5, y: 12, hasDoor: true },
];

/** Each paces along a row, from one x to another and back. */
const crew = [
  { name: 'cook', y: 4, from: 3, to: 7 },
  { name: 'sleeper', y: 2, from: 15, to: 15 },
  { name: 'engineer', y: 13, from: 3, to: 7 },
  { name: 'guard', y: 8, from: 3, to: 17 },
];

/** Mol/s: an hour's breathing in about two minutes, so that a short run shows the loop. */
const BREATH = 0.01;
const HULL = at(23, 1);
const BREACH_TICK = 100;
const PATCH_TICK = 400;
const TICKS_A_STEP = 15;

/** Closes the loop, and shows a device of a game's own: it turns carbon dioxide back into oxygen. */
const recycler = /* @__PURE__ */ defineDevice({
  name: 'recycler',
  ports: ['inlet', 'outlet'],
  settings: { rate: 0.1 },
  tick({ settings, ports: { inlet, outlet }, deltaSeconds, move }) {
    const moles = settings.rate * deltaSeconds;
    move(
      { from: inlet, gases: ['carbon-dioxide'], moles },
      { to: outlet, gases: ['oxygen'], moles, maxPressure: 1e6 },
    );
  },
});

function fitRooms(station: Station): void {
  station.layPipe({ layer: 'supply', path: [at(4, 7), at(26, 7)] });
  station.layPipe({ layer: 'waste', path: [at(6, 8), at(22, 8)] });
  for (const { name, x, y, hasDoor } of [...rooms, { name: 'corridor', x: 10, y: 7, hasDoor: false }]) {
    station.layPipe({ layer: 'supply', path: [at(x - 1, 7), at(x - 1, y)] });
    station.layPipe({ layer: 'waste', path: [at(x + 1, 8), at(x + 1, y)] });
    station.addDevice(vent, { name: `${name} vent`, position: at(x - 1, y), ports: { pipe: 'supply' } });
    station.addDevice(scrubber, {
      name: `${name} scrubber`,
      position: at(x + 1, y),
      ports: { pipe: 'waste' },
    });
    if (name === 'corridor') continue;
    const alarm = station.addDevice(airAlarm, { name: `${name} alarm`, position: at(x + 3, y) });
    const doorway =
      y < 7 ? ({ position: at(x, 6), face: '+y' } as const) : ({ position: at(x, 9), face: '-y' } as const);
    const { position, face } = doorway;
    if (hasDoor) station.addDevice(door, { name: `${name} door`, position, settings: { face } });
    else
      station.addDevice(firelock, {
        name: `${name} firelock`,
        position,
        settings: { face, alarms: [alarm.name] },
      });
  }
  station.addDevice(airlock, {
    name: 'airlock',
    position: at(26, 7),
    ports: { pipe: 'supply' },
    settings: { width: 2, length: 3 },
  });
}

function fitPlant(station: Station): void {
  for (const [gas, y, moles] of [
    ['oxygen', 10, 1200],
    ['nitrogen', 11, 4000],
  ] as const) {
    const canister = station.world.createContainer({ volume: 3 });
    canister.addGas({ gas, moles });
    station.layPipe({ layer: gas, path: [at(2, y), at(4, y), at(4, 10)] });
    station.addDevice(canisterPort, {
      name: `${gas} tank`,
      position: at(2, y),
      ports: { pipe: gas, canister },
    });
  }
  station.addDevice(mixer, {
    name: 'mixer',
    position: at(4, 10),
    ports: { first: 'oxygen', second: 'nitrogen', outlet: 'supply' },
  });
  station.addDevice(recycler, {
    name: 'recycler',
    position: at(6, 11),
    ports: { inlet: 'waste', outlet: { ...at(4, 11), layer: 'supply' } },
  });
}

const shift = /* @__PURE__ */ defineSystem({
  key: 'shift',
  version: 1,
  state: {},
  tick(_, { tickCount, get }) {
    const station = get(stationMember);
    // A box, unlike one voxel, may lie where an edit has removed the chunk.
    if (tickCount === BREACH_TICK) station.simulation?.editBox({ min: HULL, classification: 'open' });
    if (tickCount === PATCH_TICK) station.simulation?.editBox({ min: HULL, classification: 'solid' });
    if (tickCount % TICKS_A_STEP > 0) return;
    for (const { name, y, from, to } of crew) {
      const length = to - from;
      const step = length && (tickCount / TICKS_A_STEP) % (2 * length);
      station.getDevice(name, breather)?.moveTo(at(to - Math.abs(step - length), y));
    }
  },
});

export const lifeSupport: Scene = {
  name: 'life-support',
  description:
    'Vents and scrubbers keep a crew breathing. A breach drops the firelocks, and the patched room refills.',
  ticks: 1100,
  options: ['workers', 'sleep', 'chunkSize'],
  createMembers(options) {
    const world = createGasWorld(options);
    const deck = createDeck(world, options);
    applyDeckPlan(deck, readDeckPlan(PLAN));
    const station = new Station(deck, { devices: [recycler] });
    fitRooms(station);
    fitPlant(station);
    for (const { name, y, from } of crew)
      station.addDevice(breather, { name, position: at(from, y), settings: { rate: BREATH } });
    return [shift, atmosMember.use(world), stationMember.use(station)];
  },
};
