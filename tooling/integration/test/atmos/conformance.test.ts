import { AtmosWorld, defineChunkField, methaneCombustion, realGases, solidMaterials } from '@orrery/api';
import { Random } from '@orrery/maths';
import { defineCommand, defineEffect, defineGame, defineSystem } from '@orrery/runtime';
import { atmosMember, builtInScenes, startScene } from '@orrery/scenes';
import { expect, it } from 'vitest';
import { describeConformance } from '../../src/conformance.js';

const at = (x, y = 0, z = 0) => ({ x, y, z });
const soot = defineChunkField({ key: 'soot', type: 'f32', rollback: true, clearOnVacuum: true });

function createEmpty() {
  const world = new AtmosWorld();
  world.solvers.register('soot', ({ simulations }) => {
    for (const chunk of simulations[0].chunks) chunk.field(soot)[1] += chunk.getMoles(1, 'carbon-dioxide');
  });
  return world;
}

function create() {
  const world = createEmpty();
  world.setConfig({ gases: realGases, reactions: [methaneCombustion] });
  const station = world.createSimulation({ chunkSize: at(3, 2, 2) });
  for (let x = -1; x < 5; x++) station.createChunk(at(x));
  station.editBox({ min: at(-3), max: at(14, 1, 1), gases: { oxygen: 9, methane: 1 } });
  station.editBox({ min: at(9), max: at(9, 1, 1), classification: 'solid', clearGas: true });
  station.editBox({ min: at(0), temperature: 2000 });
  station.setClassification(at(-3), 'void');
  return world;
}

const station = (world) => world.simulations[0];
const shuttle = (world) => world.simulations[1];
const tank = (world) => world.containers[0];

describeConformance('an atmosphere world', {
  create,
  createEmpty,
  mutators: {
    createSimulation: (world) => world.createSimulation({ flat: true, chunkSize: at(2, 2, 1) }),
    createChunk: (world) => shuttle(world).createChunk(at(0)),
    createPortal: (world) => world.createPortal(station(world).getCell(at(4)), shuttle(world).getCell(at(0))),
    setOpenFraction: (world) => world.linkSets[0].setOpenFraction(0.5),
    createContainer: (world) => world.createContainer({ volume: 0.1 }),
    addGas: (world) => station(world).addGas(at(2), { gas: 'helium', moles: 5 }),
    transferTo: (world) => station(world).getMixture(at(2)).transferTo(tank(world), { ratio: 0.5 }),
    setVolume: (world) => tank(world).setVolume(0.2),
    setMoles: (world) => tank(world).setMoles('water-vapor', 8),
    adjustMoles: (world) => tank(world).adjustMoles('argon', 1),
    setTemperature: (world) => tank(world).setTemperature(280),
    addHeat: (world) => tank(world).addHeat(100),
    remove: (world) => tank(world).remove({ moles: 1 }),
    add: (world) => tank(world).add({ moles: { oxygen: 1 }, energy: 6000 }),
    setConfig: (world) => world.setConfig(world.config.with({ gases: realGases.toReversed(), substeps: 3 })),
    setBarrier: (world) => station(world).setBarrier(at(3), '+x', { open: 0.3, conductance: 5 }),
    setWindow: (world) => station(world).setBarrier(at(3, 1), '+x'),
    removeBarrier: (world) => station(world).removeBarrier(at(4), '-x'),
    ignite: (world) => station(world).ignite(at(12)),
    setField: (world) => station(world).chunks[1].setField(soot, 0, 2),
    setEnabled: (world) => world.solvers.setEnabled('explicit-thermal-transport', false),
    editBox: (world) => station(world).editBox({ min: at(2), max: at(3, 1), classification: 'solid' }),
    fillSolids: (world) =>
      station(world).solids.fill({ min: at(2), max: at(9, 1), material: solidMaterials.glass }),
    heatSolid: (world) => station(world).solids.addHeat(at(2), 1e9),
    clearSolids: (world) => station(world).solids.clear({ min: at(3) }),
    fillOutside: (world) => station(world).outside.fill({ min: at(13), max: at(14), air: true }),
    clearOutside: (world) => station(world).outside.clear({ min: at(13) }),
    destroyLinks: (world) => world.linkSets[0].destroy(),
    destroyContainer: (world) => tank(world).destroy(),
    destroyChunk: (world) => station(world).chunks[2].destroy(),
    dispose: (world) => shuttle(world).dispose(),
    loneChunk: (world) => station(world).createChunk(at(0, 5)),
    wake: (world) => station(world).getChunk(at(0, 5)).wake(),
  },
  refusals: {
    'unknown gas': (world) => station(world).editBox({ min: at(0), clearGas: true, gases: { xenon: 1 } }),
    'too much': (world) =>
      station(world).editBox({ min: at(-9), max: at(9), classification: 1, temperature: 1e12 }),
    'gas in use': (world) => world.setConfig({}),
    'no chunk': (world) =>
      world.createPortal(station(world).getCell(at(0)), { ...station(world).getCell(at(0)), y: 50 }),
  },
  observe(world) {
    for (const chunk of station(world).chunks) {
      station(world).getChunkSnapshot(chunk);
      chunk.readField(soot);
    }
    station(world).rooms.list()[0].measure();
    world.getLedger();
    world.getTotals();
    station(world).computeDigest();
  },
  quietTicks: 5,
});

for (const name of ['station-breach', 'docking', 'gas-fire']) {
  describeConformance(`the scene ${name}`, {
    create() {
      const stack = startScene(builtInScenes.find((scene) => scene.name === name));
      for (let i = 0; i < 17; i++) stack.tick();
      return stack;
    },
    mutators: {
      addGas: (stack) => station(stack.get(atmosMember)).addGas(at(5, 7), { gas: 'argon', moles: 9 }),
    },
    refusals: { 'unknown member': (stack) => stack.apply({ member: 'sand', type: 'pour' }) },
    quietTicks: 8,
  });
}

// A toy game: a leak that wanders at random, an alarm that watches the pressure, and players who punch holes.
const alarm = defineEffect('alarm');
const crew = defineSystem({
  key: 'crew',
  version: 1,
  state: { random: Random.create(5), isAlarmed: false },
  tick(state, { get, emit }) {
    const deck = station(get(atmosMember));
    deck.addGas(at(Random.int(state.random, 0, 4)), { gas: 'oxygen', moles: 0.1 });
    if (state.isAlarmed || deck.sample(at(3)).pressure > 50_000) return;
    state.isAlarmed = true;
    emit(alarm, 'low pressure');
  },
});
const punch = defineCommand({
  key: 'punch',
  apply(xs, { get }) {
    for (const x of xs) station(get(atmosMember)).setClassification(at(x), 'void');
  },
});
const toy = defineGame({
  id: 'toy',
  version: 1,
  commands: [punch],
  create() {
    const world = new AtmosWorld({ config: { gases: realGases } });
    const deck = world.createSimulation({ flat: true, chunkSize: at(4, 1, 1) });
    for (const x of [0, 1]) deck.createChunk(at(x));
    deck.editBox({ min: at(0), max: at(7), gases: { nitrogen: 41 } });
    return { tickRate: 60, members: [atmosMember.use(world), crew] };
  },
});

describeConformance('gas with a game system', {
  create: () => toy.start(),
  mutators: { punch: (stack) => stack.apply(punch.create([7])) },
  refusals: { 'a second hole outside the deck': (stack) => stack.apply(punch.create([6, 99])) },
  quietTicks: 20,
});

it('a peer that predicted wrongly rolls back to the truth, and takes back its alarm', () => {
  const play = (stack, until, punchAt) => {
    while (stack.tickCount < until) {
      if (stack.tickCount === punchAt) stack.apply(punch.create([7]));
      stack.tick();
    }
  };
  const [truth, peer] = [toy.start(), toy.start()];
  const heard = [];
  peer.onEffect(alarm, { play: ({ tick }) => heard.push(tick), cancel: ({ tick }) => heard.push(-tick) });
  play(truth, 90, 25);
  play(peer, 10);
  const confirmed = peer.captureCheckpoint();
  play(peer, 60, 10);
  for (let rollbacks = 0; rollbacks < 2; rollbacks++) {
    peer.restoreCheckpoint(confirmed);
    play(peer, 90, 25);
  }
  expect(peer.computeStateHash()).toBe(truth.computeStateHash());
  expect(heard).toEqual([heard[0], -heard[0], expect.toSatisfy((tick) => tick > heard[0] + 10)]);
});
