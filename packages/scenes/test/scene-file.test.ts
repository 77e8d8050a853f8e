import { readFileSync } from 'node:fs';
import { FireFixture } from '@orrery/fire-core';
import { defineCommand, defineGame, defineSystem, replay, startRecording } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import { Ajv } from 'ajv';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { atmosMember, builtInScenes, readScene, startScene } from '../src/index.js';

const files = { 'levels/Kajüte.TXT': '#####\n#...#\n#####\n' };
const cabin = {
  name: 'Kajüte',
  ticks: 90,
  members: [
    { kind: 'atmos', config: { substeps: 2 }, level: { file: 'levels/Kajüte.TXT', label: 'deck' } },
    { kind: 'physics', name: 'bodies', environment: { gravity: { x: 0, y: 0, z: 0 } } },
    { kind: 'ecs', components: { health: 'i32', crew: 'tag' } },
  ],
  setup: [
    { op: 'addBody', label: 'ball', shape: { type: 'sphere', radius: 1 }, mass: 2 },
    { op: 'addEntity', label: 'cook', components: { health: 9, crew: true } },
  ],
  schedule: [
    {
      tick: 30,
      op: 'setVoxelClassification',
      simulation: 'deck',
      position: { x: 0, y: 1 },
      classification: 'open',
    },
    { tick: 10, every: 10, until: 30, op: 'pushBody', body: 'ball', impulse: { x: 2, y: 0, z: 0 } },
    { tick: 5, op: 'addEntity', label: 'stowaway' },
    { tick: 6, op: 'removeEntity', entity: 'stowaway' },
  ],
};

const read = (contents, name = 'cabin.json') =>
  readScene(contents?.members ? JSON.stringify(contents) : contents, {
    name,
    readFile: (path) => files[path],
  });

function run(stack, ticks) {
  for (let tick = 0; tick < ticks; tick++) stack.tick();
  return stack;
}

it('builds a stack from a level, and runs its schedule at the ticks that it gives', () => {
  const scene = read(cabin);
  const stack = startScene(scene);
  const [gas, physics, entities] = stack.engines.map(({ simulation }) => simulation);
  const ball = physics.getBody(physics.getColliderIds()[0]);
  const air = gas.getTotals().moles;
  expect([scene.name, scene.ticks, stack.info.tickRate, gas.config.substeps]).toEqual(['Kajüte', 90, 60, 2]);
  run(stack, 6);
  expect(entities.entityCount).toBe(2);
  run(stack, 24);
  expect([entities.entityCount, ball.linearVelocity.x, gas.getTotals().moles]).toEqual([1, 2, air]);
  run(stack, 60);
  expect(ball.linearVelocity.x).toBe(3);
  expect(gas.getTotals().moles).toBeLessThan(air / 2);
});

it('rewinds and replays its schedule without applying it twice', () => {
  const stack = startScene(read(cabin));
  const start = stack.captureCheckpoint();
  const recorder = startRecording(stack, { hashInterval: 1 });
  const hash = run(stack, 40).computeStateHash();
  const recording = recorder.stop();
  stack.restoreCheckpoint(start);
  expect([run(stack, 40).computeStateHash(), recording.commands]).toEqual([hash, []]);
  const copy = startScene(read(cabin));
  replay(copy, recording);
  expect(copy.computeStateHash()).toBe(hash);
});

it("takes a built-in scene's members, its own seed, and a game's commands", () => {
  const purse = defineSystem({ key: 'purse', version: 1, state: { gold: 0 }, tick() {} });
  const pay = defineCommand({
    key: 'pay',
    apply: (gold, { stateOf }) => void Object.assign(stateOf(purse), { gold }),
  });
  const create = ({ seed }) => ({ members: [{ ...purse, state: { gold: seed } }] });
  const game = defineGame({ id: 'shop', version: 1, commands: [pay], create });
  const scene = read({
    seed: 4,
    members: [{ kind: 'scene', scene: 'docking' }],
    schedule: [{ tick: 0, op: 'apply', type: 'pay', args: 7 }],
  });
  const stack = startScene(scene, { game, sleep: false });
  expect([stack.stateOf(purse).gold, stack.get(atmosMember).simulations.length]).toEqual([4, 2]);
  expect([run(stack, 1).stateOf(purse).gold, stack.get(atmosMember).config.sleep]).toEqual([7, false]);
});

const pretty = JSON.stringify(cabin, null, 2);
it.each([
  ['a byte-order mark and CRLF', Buffer.from(`\uFEFF${pretty.replaceAll('\n', '\r\n')}`), 'CABIN.JSON'],
  ['UTF-16', Buffer.from(`\uFEFF${pretty}`, 'utf16le'), 'кают.json'],
  ['another extension', Buffer.from(pretty), 'cabin.scene'],
  ['comments and a trailing comma', `// mine\n${pretty.replace(/\n}$/, ',\n}')}`, 'cabin.jsonc'],
  ['backslashes in a path', pretty.replace('levels/', 'levels\\\\'), 'cabin.json'],
])('reads the same with %s', (_, contents, name) => {
  const hashOf = (scene) => run(startScene(scene), 35).computeStateHash();
  expect(hashOf(read(contents, name))).toBe(hashOf(read(cabin)));
});

const atmos = { kind: 'atmos' };
const ball = { op: 'addBody', shape: { type: 'sphere', radius: -1 } };
it.each([
  ['{ "members": [}', 'unexpected "}" at line 1, column 15'],
  ['', 'the file is empty'],
  ['[]', 'a scene file is a JSON object'],
  ['{ "member": [] }', 'member is not a known field'],
  [{ members: [], version: 2 }, 'version 2 of the format'],
  [{ members: [{ kind: 'water' }] }, 'members[0].kind cannot be "water"'],
  [{ members: [atmos, { kind: 'ecs' }] }, 'members[1].components is missing'],
  [{ members: [{ ...atmos, tickRate: '20' }] }, 'members[0].tickRate must be a finite number, but is "20"'],
  [{ members: [{ ...atmos, config: { substeps: 0 } }] }, 'members[0].config.substeps must be'],
  [
    { members: [{ ...atmos, level: { file: 'gone.vox' } }] },
    'members[0].level.file is refused: cannot read "gone.vox"',
  ],
  [{ members: [{ ...atmos, openDoors: true }] }, 'members[0].openDoors applies only'],
  [{ members: [{ kind: 'physics', settings: { substeps: 0 } }] }, 'members[0].settings.substeps must be'],
  [{ members: [{ kind: 'scene', scene: 'nope' }] }, 'members[0].scene cannot be "nope"'],
  [{ members: [{ kind: 'fire' }] }, 'members[0] is refused: give either size or level'],
  [
    { members: [atmos], setup: [{ op: 'addChunk', chunk: { x: 0.5, y: 0 } }] },
    'setup[0].chunk.x must be a whole number',
  ],
  [{ members: [atmos], setup: [{ op: 'tick' }] }, 'setup[0].op cannot be "tick"'],
  [{ members: [{ kind: 'physics' }], setup: [ball] }, /setup\[0].*radius/],
  [{ members: [atmos], schedule: [{ op: 'resetSolvers' }] }, 'schedule[0].tick is missing'],
  [
    { members: [atmos], schedule: [{ tick: 1, op: 'removeBody', body: 1 }] },
    'schedule[0] is refused: the world has no physics',
  ],
])('names the place of the mistake in %j', (contents, message) => {
  const attempt = () => run(startScene(read(contents)), 2);
  expect(attempt).toThrow(message);
  expect(attempt).toThrow(/^cabin\.json: /);
});

it.each([
  ['Windows-1252', Buffer.from(pretty, 'latin1'), 'invalid-scene', 'Save it as UTF-8'],
  ['UTF-16 with no mark', Buffer.from('{"members":[]}', 'utf16le'), 'invalid-scene', 'Save it as UTF-8'],
  ['17 MiB', `{"members":[]${' '.repeat(17 * 2 ** 20)}}`, 'limit-exceeded', 'longer than 16 MiB'],
  ['deep lists', `{"members":${'['.repeat(1e6)}`, 'limit-exceeded', '256 levels deep'],
  ['wide lists', `{"members":[${'0,'.repeat(3e6)}]}`, 'limit-exceeded', '2097152 values'],
  ['5 MiB with a comment', `//\n{"members":[]${' '.repeat(5 * 2 ** 20)}}`, 'invalid-scene', 'no comments'],
])('refuses a file of %s', (_, contents, code, words) => {
  expect(() => read(contents)).toThrow(
    expect.objectContaining({ code, message: expect.stringContaining(words) }),
  );
});

it('reads level files too, and tells a Tiled map from a scene file', () => {
  const map = { width: 1, height: 1, layers: [{ type: 'tilelayer', name: 'members', data: [1] }] };
  expect(read(JSON.stringify(map), 'maps/a.json').name).toBe('a.json');
  expectError(() => read('#x', 'plan.txt'), 'invalid-level', 'plan.txt: line 1, column 2');
  expectError(() => readScene(pretty, { simulation: 'fire' }), 'invalid-argument', 'applies to a level file');
});

it('gives a clear error or a scene for any damage', () => {
  const damage = fc.tuple(
    fc.nat(pretty.length),
    fc.nat(12),
    fc.constantFrom('', '0', '"', '{', '-', 'e9', 'null'),
  );
  const property = fc.property(damage, ([at, length, text]) => {
    try {
      run(startScene(read(pretty.slice(0, at) + text + pretty.slice(at + length))), 12);
    } catch (error) {
      expect(error).toMatchObject({
        name: 'OrreryError',
        message: expect.stringMatching(/^(cabin\.json|Stack): /),
      });
    }
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

it('publishes a schema that agrees with the reader', () => {
  const schema = JSON.parse(readFileSync(new URL('../dist/scene.schema.json', import.meta.url), 'utf8'));
  const isValid = new Ajv({ strict: false }).compile(schema);
  expect(isValid(cabin)).toBe(true);
  expect(isValid({ ...cabin, members: [{ kind: 'atmos', colour: 'red' }] })).toBe(false);
  expect(isValid({ ...cabin, schedule: [{ op: 'resetSolvers' }] })).toBe(false);
  expect(isValid({ ...cabin, setup: [{ op: 'addChunk' }] })).toBe(false);
});

it('skips a refused edit only if it is optional', () => {
  const sceneWith = (optional) =>
    read({
      members: [{ kind: 'physics' }, { kind: 'atmos', level: { file: 'levels/Kajüte.TXT' } }],
      setup: [cabin.setup[0]],
      schedule: [
        { tick: 2, op: 'removeBody', body: 'ball' },
        { tick: 0, every: 1, optional, op: 'pushBody', body: 'ball', impulse: { x: 1, y: 0, z: 0 } },
        { tick: 3, optional, op: 'injectGas', position: { x: 0, y: 0 }, gas: 'oxygen', moles: 1 },
      ],
    });
  expect(() => run(startScene(sceneWith(undefined)), 6)).toThrow(/schedule\[1\].*at tick 2.*"optional"/);
  expect(run(startScene(sceneWith(true)), 6).tickCount).toBe(6);
});

it("does not take a scene file for a Tiled map because of a component's name", () => {
  const members = [{ kind: 'ecs', components: { tilewidth: 'i32' } }];
  const stack = startScene(read({ members, setup: [{ op: 'addEntity', components: { tilewidth: 16 } }] }));
  expect(stack.engines[0].simulation.entityCount).toBe(1);
});

it('reads a fire fixture', () => {
  const field = builtInScenes.find(({ name }) => name === 'water-barrier').createFireField({});
  const text = FireFixture.stringify(field);
  expect(read(text, 'stream.json').createFireField({})).toEqual(field);
  expect(() => read(text.replace(/"hash": "./, '"hash": "x'), 'a.json')).toThrow(
    /^a\.json: the cells do not/,
  );
});

it('couples gas to bodies, and takes joints and characters', () => {
  const crate = { op: 'addBody', shape: { type: 'box', size: { x: 0.5, y: 0.5 } } };
  const stack = startScene(
    read({
      members: [
        { kind: 'atmos', level: { file: 'levels/Kajüte.TXT' }, breaches: [{ x: 0, y: 1 }] },
        { kind: 'walls', min: { x: 0, y: 0 }, max: { x: 4, y: 2 }, dimension: '2d' },
        { kind: 'wind-drag', name: 'gale' },
        { kind: 'physics', environment: { gravity2D: { x: 0, y: 0 } } },
      ],
      setup: [
        { ...crate, position: { x: 1.5, y: 1.5 } },
        { ...crate, position: { x: 2.5, y: 1.5 }, label: 'lashed' },
        { op: 'addJoint', type: 'weld', bodyB: 'lashed', label: 'strap' },
        { op: 'addCharacter', position: { x: 3.5, y: 1.5 }, radius: 0.2, height: 0.4, label: 'cat' },
      ],
      schedule: [
        { tick: 2, op: 'steerCharacter', body: 'cat', walkVelocity: { x: 2, y: 0 } },
        { tick: 60, op: 'configureJoint', joint: 'strap', breakForce: 5 },
        { tick: 61, op: 'removeJoint', joint: 'strap' },
      ],
    }),
  );
  const physics = run(stack, 60).engines[1].simulation;
  const [loose, lashed, cat] = physics.getColliderIds().map((id) => physics.getCollider2D(id).position.x);
  expect([loose < 0, lashed, cat]).toEqual([true, expect.closeTo(2.5, 2), expect.closeTo(3.8, 2)]);
  expect(run(stack, 2).engines[1].simulation.getJointIds()).toEqual([]);
  expect(() => read({ members: [{ kind: 'wind-drag', suktion: 2 }] })).toThrow(/members\[0].*suktion/);
  expect(() => read({ members: [{ kind: 'fire-air', transforms: { fire: { cellSize: 0 } } }] })).toThrow(
    'members[0].transforms.fire',
  );
});

it('lets pixel bodies fall downwards when the transform names no axes', () => {
  const stack = startScene(
    read({
      members: [
        { kind: 'sand', bounds: { x: 0, y: 0, width: 40, height: 40 } },
        { kind: 'pixel-bodies', transform: { cellSize: 0.1 } },
        { kind: 'physics' },
      ],
      setup: [{ op: 'fillSandRect', x: 10, y: 10, width: 8, height: 4, material: 'wood' }],
    }),
  );
  const sand = run(stack, 90).engines[0].simulation;
  expect(sand.countMaterials({ x: 0, y: 36, width: 40, height: 4 }).wood).toBe(32);
});

it("gives gas couplings the cell size of the world's voxels", () => {
  const atmos = { kind: 'atmos', level: { file: 'levels/Kajüte.TXT' }, config: { voxelVolume: 8 } };
  const start = (transform?: object) =>
    startScene(read({ members: [atmos, { kind: 'wind-drag', transform }, { kind: 'physics' }] }));
  expect(run(start(), 3).tickCount).toBe(3);
  expect(() => start({ cellSize: 1 })).toThrow('cubes of 2 m');
});

it('fills a region with air of a given pressure and temperature', () => {
  const atmos = { kind: 'atmos', level: { file: 'levels/Kajüte.TXT' }, config: { voxelVolume: 8 } };
  const fill = (air) =>
    startScene(read({ members: [atmos], setup: [{ op: 'editRegion', min: { x: 1, y: 1 }, air }] }))
      .get(atmosMember)
      .simulations[0].sample({ x: 1, y: 1 });
  expect(fill(true).pressure).toBeCloseTo(101_325);
  expect(fill({ pressure: 70_000, temperature: 250 })).toMatchObject({
    pressure: expect.closeTo(70_000),
    temperature: expect.closeTo(250),
  });
  expect(() => fill({ presure: 1 })).toThrow('presure');
});
