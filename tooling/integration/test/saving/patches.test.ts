import { AtmosWorld } from '@orrery/api';
import { Context, component, defineRegistry, field, tag } from '@orrery/ecs';
import { defineGame, defineMember, defineSystem, replay, startRecording } from '@orrery/runtime';
import { decodeSave, encodeSave, restoreSave } from '@orrery/serialization';
import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';

const [air, ecs] = [defineMember('air'), defineMember('ecs')];
const [oxygen, nitrogen, plasma] = ['oxygen', 'nitrogen', 'plasma'].map((name) => ({ name }));
const counting = (key, more = {}) =>
  defineSystem({ key, version: 1, state: { count: 0 }, tick: (state) => void state.count++, ...more });
const [score, weather] = [counting('score'), counting('weather')];
const shipped = {
  hp: field('i16'),
  body: component({ at: field('vec2'), label: field('string') }),
  cursed: tag(),
};
const origin = { x: 0, y: 0 };

function start({ version = 2, gases = [oxygen, nitrogen], reactions, solvers = ['mod'], ...more } = {}) {
  const { components = shipped, systems = [score, weather] } = more;
  const world = new AtmosWorld({ config: { gases, reactions } });
  for (const name of solvers) world.solvers.register(name, () => {});
  const members = [
    air.use(world),
    ecs.use(new Context({ registry: defineRegistry(components) })),
    ...systems,
  ];
  return defineGame({ id: 'patched', version, create: () => ({ members }) }).start();
}

const old = start({ version: 1, gases: [oxygen, nitrogen, { name: 'never used' }] });
const recorder = startRecording(old, { checkpointInterval: 5 });
const room = old.get(air).createSimulation({ flat: true, chunkSize: { x: 2, y: 2 } });
room.createChunk(origin);
room.editBox({ min: origin, max: { x: 1, y: 1 }, gases: { oxygen: 2, nitrogen: 8 } });
old.get(air).createContainer({ volume: 1 }).addGas({ gas: 'nitrogen', moles: 1 });
old.get(air).solvers.setEnabled('mod', false);
const hero = old.get(ecs).createEntity({ hp: 7, body: { at: { x: 1, y: 2 }, label: 'Thor' }, cursed: true });
for (let tick = 0; tick < 8; tick++) old.tick();
const replayFile = decodeSave(encodeSave(recorder.stop()));
const save = decodeSave(encodeSave(old.captureCheckpoint()));

function open(patch, rename) {
  const stack = start(patch);
  stack.tick();
  restoreSave(stack, save, { rename });
  const [world, context] = [stack.get(air), stack.get(ecs)];
  const moles = (gas) => world.simulations[0].getMixture(origin).getMoles(gas);
  return { stack, world, moles, get: (name) => context.get(hero, context.registry[name]) };
}

it('opens a save of the same game bit for bit, asleep as it was', () => {
  const { stack, world } = open({
    version: 1,
    gases: [...old.get(air).config.gases].map(({ name }) => ({ name })),
  });
  expect([stack.computeStateHash(), world.simulations[0].awakeChunkCount]).toEqual([save.info.hash, 0]);
});

it('opens a save after components, gases, solvers and systems are added and reordered', () => {
  const quests = counting('quests', { state: { count: 100 } });
  const { stack, world, moles, get } = open({
    gases: [plasma, nitrogen, oxygen],
    solvers: ['new mod', 'mod'],
    components: { armour: field('u8'), ...shipped },
    systems: [weather, quests, score],
  });
  expect(Array.from(world.config.gases, ({ name }) => name)).toEqual(['plasma', 'nitrogen', 'oxygen']);
  expect([0, 1, 2].map(moles)).toEqual([0, 8, 2]);
  expect([get('hp'), get('body').label]).toEqual([7, 'Thor']);
  const custom = stack
    .captureCheckpoint()
    .members[0].checkpoint.header.solvers.filter((each) => !each.isBuiltIn);
  expect(custom).toMatchObject([
    { name: 'new mod', isEnabled: true },
    { name: 'mod', isEnabled: false },
  ]);
  stack.tick();
  expect([score, weather, quests].map((system) => stack.stateOf(system).count)).toEqual([9, 9, 101]);
});

it('wakes sleeping gas for a new reaction', () => {
  const rate = { type: 'arrhenius', factor: 1, activationEnergy: 0 };
  const reactions = [{ name: 'decay', inputs: { oxygen: 1 }, outputs: { plasma: 1 }, rate }];
  const { stack, moles } = open({ gases: [oxygen, nitrogen, plasma], reactions });
  // Two ticks of the gas, each of which turns a twentieth.
  for (let tick = 0; tick < 6; tick++) stack.tick();
  expect(moles('plasma')).toBeCloseTo(2 * (1 - 0.95 ** 2));
});

it.each([
  [{ gases: [oxygen] }, 'the gas "nitrogen"'],
  [{ solvers: [] }, 'the solver "mod"'],
  [{ systems: [score] }, 'the member "weather"'],
  [{ components: { body: shipped.body, cursed: tag() } }, 'the component "hp"'],
  [{ systems: [weather, counting('score', { version: 2 })] }, 'version 1 of system score'],
  [{ systems: [weather, counting('score', { version: 0, migrate: (saved) => saved })] }, 'Update the game'],
  [{ version: 0 }, 'game "patched" version 1'],
])('refuses by name what the game lacks, and changes nothing: %#', (patch, message) => {
  const stack = start(patch);
  const hash = stack.computeStateHash();
  expectError(() => restoreSave(stack, save), 'incompatible-checkpoint', message);
  expect(stack.computeStateHash()).toBe(hash);
});

it('renames, drops and migrates', () => {
  const migrate = ({ count }, version) => ({ count: count * 10, version });
  const points = counting('points', { version: 2, migrate });
  const { stack, world, moles, get } = open(
    {
      gases: [{ name: 'air' }],
      solvers: [],
      components: { health: field('i16'), shape: component({ centre: field('vec2') }) },
      systems: [points],
    },
    {
      score: 'points',
      weather: null,
      'air:oxygen': 'air',
      'air:nitrogen': 'air',
      'air:mod': null,
      'ecs:hp': 'health',
      'ecs:cursed': null,
      'ecs:body': 'shape',
      'ecs:shape.at': 'centre',
      'ecs:shape.label': null,
    },
  );
  expect(stack.stateOf(points)).toEqual({ count: 80, version: 1 });
  expect([get('health'), get('shape')]).toEqual([7, { centre: { x: 1, y: 2 } }]);
  expect([moles('air'), world.containers[0].getMoles('air')]).toEqual([10, 1]);
  expect(world.getLedger().added).toEqual(world.getTotals());
  expectError(() => open({}, { weather: 'score' }), 'incompatible-checkpoint', '"score" twice');
  expectError(() => open({}, { 'ecs:cursed': 'hp' }), 'incompatible-checkpoint', 'twice');
});

it("says that an earlier version's replay had other rules, and opens its checkpoints", () => {
  const stack = start({ gases: [nitrogen, oxygen] });
  expectError(() => replay(stack, replayFile.recording), 'other-rules', 'was version 1, and is now 2');
  const counts = [replayFile.recording.waypoints[0], replayFile].map((each) => {
    restoreSave(stack, each);
    return stack.stateOf(score).count;
  });
  expect(counts).toEqual([5, 8]);
});
