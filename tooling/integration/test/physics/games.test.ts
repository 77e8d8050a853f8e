import { FixedQuat, FixedTransform, FixedVec3 } from '@orrery/fixed-point';
import { readLevel } from '@orrery/levels';
import { PhysicsContext, tessellate } from '@orrery/physics';
import { buildLevel } from '@orrery/physics-tools';
import { defineEffect, defineMember, defineSystem, diffCheckpoints, Stack } from '@orrery/runtime';
import { builtInScenes, readScene, startScene } from '@orrery/scenes';
import { describe, expect, it } from 'vitest';

const key = defineMember('physics');
const v = (x = 0, y = 0, z = 0) => ({ x, y, z });
const ball = { type: 'sphere', radius: 0.5 };

function play(scene, each = () => {}) {
  const stack = startScene(scene);
  const physics = stack.get(key);
  for (let tick = 0; tick < scene.ticks; tick++) {
    stack.tick();
    each(physics);
  }
  return physics;
}
const builtIn = (name) => builtInScenes.find((scene) => scene.name === name);

it('in rally, every car fords the river twice, hits crates and stays on its wheels', () => {
  const [fordings, rammers] = [[], new Set()];
  const physics = play(builtIn('rally'), (physics) => {
    const cars = physics.getVehicleIds();
    for (const { phase, other } of physics.events.triggers)
      if (phase === 'enter' && cars.includes(other)) fordings.push(other);
    for (const { colliderA, colliderB } of physics.events.contacts)
      if (cars.includes(colliderA) && physics.getBody(colliderB)?.mass === 20) rammers.add(colliderA);
  });
  for (const car of physics.getVehicleIds().map((id) => physics.getVehicle(id))) {
    expect(fordings.filter((id) => id === car.id).length).toBeGreaterThanOrEqual(2);
    expect(car.getWorldPoint(v(0, 1, 0)).y - car.position.y).toBeGreaterThan(0.8);
    expect([rammers.has(car.id), car.speed > 2]).toEqual([true, true]);
  }
});

it('in platformer, the hero takes every coin, and the conveyor sets the crates afloat', () => {
  const physics = play(builtIn('platformer'));
  const colliders = physics.getColliderIds().map((id) => physics.getCollider2D(id));
  expect(colliders.filter(({ shape }) => shape.type === 'circle').map(({ position }) => position)).toEqual(
    [],
  );
  expect(physics.getCharacter2D(physics.findId('hero')).position.x).toBeGreaterThan(38);
  for (const crate of colliders.filter(({ motionType }) => motionType === 'dynamic')) {
    expect(crate.position.x).toBeGreaterThan(30);
    expect(Math.abs(crate.position.y - 1.8125)).toBeLessThan(0.1);
  }
});

describe('a Tiled map', () => {
  const build = (body, mapping) => {
    const physics = new PhysicsContext();
    const level = readLevel(`<map width="4" height="3" tilewidth="16" tileheight="16">${body}</map>`);
    const groundAt = (x) =>
      physics.query2D.raycast({ origin: { x, y: 9 }, direction: { x: 0, y: -1 } })?.point.y;
    return { physics, groundAt, ...buildLevel(physics, level, mapping) };
  };
  const tiles = (name) =>
    `<layer name="${name}"><data encoding="csv">1,1,1,1, 1,1,1,3, 2,2,2,2</data></layer>`;
  const shaped = `<tileset firstgid="1" tilewidth="16" tileheight="16">
    <tile id="1"><objectgroup><object x="0" y="0" width="16" height="16"/></objectgroup></tile>
    <tile id="2"><objectgroup><object x="0" y="16"><polygon points="0,0 16,0 16,-16"/></object></objectgroup></tile></tileset>`;

  it.each(['Tile Layer 1', 'Terrain', 'Foreground'])(
    "has only its tiles' shapes for ground, on a layer called %s",
    (name) => {
      const { groundAt, physics } = build(shaped + tiles(name));
      expect([groundAt(1.5), groundAt(3.25), physics.colliderCount]).toEqual([1, 1.25, 2]);
    },
  );

  it('has its collision objects for ground, its named ones as triggers, and its points by name', () => {
    const { groundAt, physics, objects } = build(`${tiles('Art')}
      <objectgroup name="Collision" visible="0"><object x="0" y="32"><polyline points="0,0 64,-16"/></object></objectgroup>
      <objectgroup name="Things"><object name="exit" x="48" y="0" width="16" height="16"/><object name="spawn" x="8" y="16"><point/></object></objectgroup>`);
    expect(groundAt(2)).toBeCloseTo(1.5, 5);
    expect(physics.getCollider2D(physics.findId('exit'))).toMatchObject({
      isTrigger: true,
      position: { x: 3.5, y: 2.5 },
    });
    expect(objects.at(-1)).toMatchObject({ name: 'spawn', position: { x: 0.5, y: 2 }, collider: undefined });
  });

  it('makes one-way platforms and ponds of tiles', () => {
    const { physics } = build(tiles('L'), { 1: 'fluid', 2: 'one-way', 3: 'empty' });
    const colliders = physics.getColliderIds().map((id) => physics.getCollider2D(id));
    expect(colliders.map(({ isOneWay }) => isOneWay)).toEqual([false, true, false, false]);
    expect(colliders.slice(2).map(({ shape }) => shape.size)).toEqual([
      { x: 3, y: 2 },
      { x: 1, y: 1 },
    ]);
  });

  it('says why it yields nothing, and where a shape is bad', () => {
    expect(() => build(`<tileset firstgid="1" source="gone.tsx"/>${tiles('Sky')}`)).toThrow(
      /nothing to collide with.*"Sky".*"gone.tsx"/,
    );
    const bow =
      '<objectgroup name="Walls"><object id="7" x="0" y="0"><polygon points="0,0 9,9 9,0 0,9"/></object></objectgroup>';
    expect(() => build(bow)).toThrow(/object 7 of layer "Walls".*crosses itself/);
  });
});

it('a scene file has terrain, cars, fluids, attachments and blasts', () => {
  const setup = [
    { op: 'addHeightField', label: 'land', columns: 2, rows: 2, spacing: 100, position: v(-50, 0, -50) },
    { op: 'editHeightField', body: 'land', heights: [1, 1, 1, 1] },
    { op: 'addVehicle', label: 'car', key: 'car', position: v(0, 1.7, 0) },
    { op: 'driveVehicle', body: 'car', throttle: 1 },
    { op: 'attachCollider', body: 'car', key: 'nose', shape: ball, position: v(0, 0.5, 2), isTrigger: true },
    { op: 'addFluid', shape: { type: 'cuboid', size: v(30, 4, 30) }, position: v(30, 3, 0) },
    { op: 'addBody', key: 'buoy', shape: ball, density: 500, position: v(30, 5, 0) },
    { op: 'pushBodiesAway', position: v(29, 5, 0), radius: 2, impulse: 500 },
  ];
  const physics = play(readScene(JSON.stringify({ ticks: 120, members: [{ kind: 'physics' }], setup })));
  const [car, buoy] = ['car', 'buoy'].map((name) => physics.getBody(physics.findId(name)));
  expect([car.position.z > 9, buoy.position.x > 30.1, car.attachmentIds]).toEqual([
    true,
    true,
    [physics.findId('nose')],
  ]);
  expect(buoy.position.y).toBeCloseTo(5, 1);
});

it.each([0, 1])(
  'a system reads the same events after a rollback, as member %i, and listeners emit effects',
  (place) => {
    const physics = new PhysicsContext();
    physics.createCollider({ shape: { type: 'cuboid', size: v(9, 1, 9) } });
    physics.createBody({ shape: ball, position: v(0, 2), material: { restitution: 1 } });
    const counter = defineSystem({
      key: 'counter',
      version: 1,
      state: { landings: 0 },
      tick(state, { get }) {
        state.landings += get(key).events.contacts.filter(({ phase }) => phase === 'enter').length;
      },
    });
    const thud = defineEffect('thud');
    const members = [{ name: 'physics', simulation: physics }].toSpliced(place, 0, counter);
    const stack = new Stack({ members });
    const heard = [];
    physics.onContact('enter', ({ approachSpeed }) => stack.emit(thud, approachSpeed));
    stack.onEffect(thud, { play: ({ payload }) => heard.push(payload) });
    while (physics.events.contacts.length === 0) stack.tick();
    const landed = stack.captureCheckpoint();
    const hashes = [0, 1].map(() => {
      stack.restoreCheckpoint(landed);
      for (let tick = 0; tick < 30; tick++) stack.tick();
      return stack.computeStateHash();
    });
    expect([hashes[0], heard.length, stack.stateOf(counter).landings]).toEqual([hashes[1], 2, 2]);
  },
);

it('a difference names the collider and its property, the cause first', () => {
  const [left, right] = [0, 1].map((push) => {
    const physics = new PhysicsContext();
    for (let i = 0; i < 300; i++) physics.createBody({ shape: ball, position: v(2 * i) });
    physics.createBody2D({ shape: { type: 'circle', radius: 1 }, position: { x: 0, y: push }, key: 'coin' });
    physics.createCharacter({ position: v(0, 9) }).setWalkVelocity(v(push));
    return physics.captureCheckpoint();
  });
  const fields = diffCheckpoints(left, right).map(({ field }) => field);
  expect(fields.slice(0, 2)).toEqual(['collider "coin".position.y', `character ${2 ** 24 + 301}.walk.x`]);
  expect(fields.at(-1)).toMatch(/^collider "coin".bounds/);
});

it("with plane2D 'xy', agents and drawing keep a 2D body's y as their y", () => {
  const physics = new PhysicsContext({ settings: { plane2D: 'xy' } });
  const transform = new FixedTransform();
  transform.localPosition = FixedVec3.fromNumbers(v(1, 50, 3));
  const body = physics.createBody2D({
    shape: { type: 'box', size: { x: 2, y: 4 } },
    agent: { transform },
    angularVelocity: Math.PI / 2,
  });
  expect(body.position).toEqual({ x: 1, y: 50 });
  const heights = tessellate(physics.diagnostics.draw()).positions.filter((_, at) => at % 3 === 1);
  expect([Math.min(...heights), Math.max(...heights)]).toEqual([48, 52]);
  for (let tick = 0; tick < 60; tick++) physics.tick();
  physics.visualize();
  const { x, y, z } = FixedVec3.toNumbers(transform.worldPosition);
  expect([x, y.toFixed(3), z, FixedQuat.toNumbers(transform.worldRotation).z.toFixed(3)]).toEqual([
    1,
    '45.100',
    3,
    '0.707',
  ]);
  expect(() => physics.applySettings({ mode: 'mixed' })).toThrow(/plane2D/);
});
