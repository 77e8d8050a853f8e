import { existsSync } from 'node:fs';
import { AtmosWorld } from '@orrery/api';
import { Context, defineRegistry, field, relation, tag } from '@orrery/ecs';
import { FireSimulation } from '@orrery/fire-gpu';
import { PhysicsContext } from '@orrery/physics';
import {
  defineCommand,
  defineGame,
  defineMember,
  defineSystem,
  replayAsync,
  startRecording,
} from '@orrery/runtime';
import { SandWorld } from '@orrery/sand';
import { restoreSave } from '@orrery/serialization';
import { readSave, writeSave } from '@orrery/serialization/fs';
import { describe, expect, it } from 'vitest';
import { device } from '../fire/device.js';

// Every later release must open these files, so they are never written again. ORRERY_ADD_FIXTURES=1 writes those
// that are missing: add a subject for each new simulation, and a folder for each new format version.

const gases = [{ name: 'oxygen' }, { name: 'nitrogen' }];
const registry = defineRegistry({
  name: field('string'),
  health: field('i16'),
  hero: tag(),
  likes: relation(),
});
const createGas = () => new AtmosWorld({ config: { gases } });

function fillRoom(world) {
  const room = world.createSimulation({ flat: true, chunkSize: { x: 4, y: 4 } });
  room.createChunk({ x: 0, y: 0 });
  room.editBox({ min: { x: 0, y: 0 }, max: { x: 1, y: 3 }, gases: { oxygen: 2, nitrogen: 8 } });
  return room;
}

const molesIn = (world) =>
  Object.fromEntries(
    Object.entries(world.getTotals().amounts).map(([gas, quanta]) => [gas, Number(quanta) / 2 ** 24]),
  );

const ball = { type: 'sphere', radius: 0.5 };
const air = defineMember('air');
const score = defineSystem({
  key: 'score',
  version: 1,
  state: { points: 0n, notes: [] },
  tick(state) {
    state.points += 10n;
  },
});
const vent = defineCommand({
  key: 'vent',
  apply({ note }, { get, stateOf }) {
    get(air).simulations[0].addGas({ x: 3, y: 3 }, { gas: 'oxygen', moles: 4 });
    stateOf(score).notes.push(note);
  },
});
const game = defineGame({
  id: 'fixture',
  version: 1,
  commands: [vent],
  create: () => ({ members: [air.use(createGas()), score] }),
});

const subjects = {
  gas: {
    create: createGas,
    begin(world) {
      const room = fillRoom(world);
      world.createPortal(room.getCell({ x: 0, y: 0 }), room.getCell({ x: 3, y: 3 }));
    },
    edit: (world) => world.createContainer({ volume: 0.5 }).addGas({ gas: 'oxygen', moles: 3 }),
    read: (world) => [molesIn(world), world.linkSets.length, world.containers[0].totalMoles],
    expected: [{ oxygen: 19, nitrogen: 64 }, 1, 3],
  },
  ecs: {
    create: () => new Context({ registry }),
    begin: (context) => context.destroyEntity(context.createEntity({ health: 1 })),
    edit: (context) =>
      context.createEntity({ name: 'Þór', health: -7, hero: true, likes: context.createEntity({}) }),
    read: (context) =>
      Array.from(context.createGroup({ include: [registry.hero, registry.likes] }), (entity) => [
        context.get(entity, registry.name),
        context.get(entity, registry.health),
      ]),
    expected: [['Þór', -7]],
  },
  fire: {
    create: () => new FireSimulation({ device, size: { x: 5, y: 4, z: 2 } }),
    begin: (fire) => fire.registerChange({ cell: 6, material: 'storage', targetId: 4, heat: 15 }),
    edit: (fire) => fire.setWind({ x: 3, y: -2 }),
    read: (fire) => [fire.getCell(6).targetId, fire.wind, fire.burningCount + fire.burntCount],
    expected: [4, { x: 3, y: -2 }, 1],
  },
  physics: {
    create: () => new PhysicsContext(),
    begin(physics) {
      physics.createCollider({
        shape: { type: 'cuboid', size: { x: 9, y: 1, z: 9 } },
        position: { x: 0, y: -0.5, z: 0 },
      });
      physics.createBody({ shape: ball, position: { x: 0, y: 0.5, z: 0 } });
    },
    edit: (physics) => physics.createBody({ shape: ball, position: { x: 3, y: 0.5, z: 0 } }),
    // The height of whatever is on top, at each ball and between them.
    read: (physics) =>
      [0, 1.5, 3].map((x) => {
        const hit = physics.query3D.raycast({ origin: { x, y: 10, z: 0 }, direction: { x: 0, y: -1, z: 0 } });
        return 10 - Math.round(hit.distance);
      }),
    expected: [1, 0, 1],
  },
  sand: {
    create: () => new SandWorld(),
    begin(sand) {
      sand.fillRect({ x: -8, y: 2, width: 16, height: 2, material: 'stone' });
      sand.fillRect({ x: -2, y: -6, width: 4, height: 2, material: 'sand' });
      sand.fillRect({ x: 0, y: 0, width: 3, height: 1, material: 'brick', layer: 'background' });
      sand.protect({ x: -8, y: 2, width: 16, height: 2, rate: 30 });
      sand.createBody({ x: 4, y: -4, width: 3, height: 6 });
      sand.requestChunks({ key: 'camera', x: 0, y: 0, width: 10, height: 10 });
      sand.schedule({ tick: 99, key: 'explode', args: { x: 0, y: 0, radius: 3 } });
      sand.unloadChunks();
    },
    edit(sand) {
      sand.addParticle({ x: 0, y: -20, material: 'water' });
      sand.setWind(0.25);
    },
    read(sand) {
      const area = { x: -32, y: -32, width: 64, height: 64 };
      const { stone, sand: grains, water } = sand.countMaterials({ ...area, particles: true });
      const { brick } = sand.countMaterials({ ...area, layer: 'background' });
      const { bodies, regions, requests, wind, stats } = sand;
      return [
        [stone, grains, water, brick, stats.particles],
        bodies[0].width,
        regions[0].rate,
        requests[0].key,
        wind,
      ];
    },
    expected: [[32, 8, 1, 3, 1], 3, 30, 'camera', 0.25],
  },
  stack: {
    create: () => game.start(),
    begin: (stack) => fillRoom(stack.get(air)),
    edit: (stack) => stack.apply(vent.create({ note: 'größer' })),
    read: (stack) => [molesIn(stack.get(air)), stack.stateOf(score)],
    expected: [
      { oxygen: 20, nitrogen: 64 },
      { points: 60n, notes: ['größer'] },
    ],
  },
};

async function record({ create, begin, edit }) {
  const world = create();
  begin(world);
  const recorder = startRecording(world, { hashInterval: 1, checkpointInterval: 4 });
  for (let tick = 0; tick < 6; tick++) {
    if (tick === 2) edit(world);
    await world.whenReady?.();
    world.tick();
  }
  return { replay: recorder.stop(), checkpoint: world.captureCheckpoint() };
}

describe.each(Object.entries(subjects))('format 1: %s', (name, subject) => {
  async function open(kind) {
    const url = new URL(`fixtures/format-1/${name}.${kind}.orrery`, import.meta.url);
    if (process.env.ORRERY_ADD_FIXTURES && !existsSync(url))
      await writeSave(url, (await record(subject))[kind]);
    return readSave(url);
  }

  it.each(['checkpoint', 'replay'])('the %s opens whole, and runs on', async (kind) => {
    const save = await open(kind);
    const world = subject.create();
    restoreSave(world, save);
    expect([save.info.kind, world.tickCount, subject.read(world)]).toEqual([kind, 6, subject.expected]);
    await world.whenReady?.();
    world.tick();
    expect(world.tickCount).toBe(7);
  });

  it('the replay verifies, unless a rules version has risen since', async () => {
    const { recording } = await open('replay');
    const world = subject.create();
    const versionsOf = ({ info, members }) => [
      info.rulesVersion,
      ...members.map((each) => versionsOf(each.checkpoint)),
    ];
    if (String(versionsOf(recording.start)) !== String(versionsOf(world.captureCheckpoint())))
      return expect(replayAsync(world, recording)).rejects.toMatchObject({ code: 'other-rules' });
    await replayAsync(world, recording);
    expect(subject.read(world)).toEqual(subject.expected);
  });
});
