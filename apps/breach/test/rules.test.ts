import { expect, it } from 'vitest';
import { defineBreach, plantCharge, presence, steer, useDoor } from '../src/index.js';
import { countFlames, oxygenAt } from '../src/rules/air.js';
import { cellsOf, isWall, roomAt, rooms, tileAt } from '../src/rules/plan.js';
import { registry } from '../src/rules/registry.js';
import { removeWall } from '../src/rules/station.js';
import { bodyOf, cue, entitiesWith, worldOf } from '../src/rules/world.js';
import { aims, startGame } from './play.js';

const [cargoBay, galley] = [
  { x: 9, y: 8 },
  { x: 24, y: 15 },
];

function lightGalley(options) {
  const play = startGame(options);
  expect(play.run(20, () => countFlames(play.world) > 0)).toBe(true);
  play.run(5);
  const [valve] = play.leaks();
  return { ...play, flame: () => play.ecs.get(valve, registry.valve.flame) };
}

it('starts airtight and at rest, and waits for a crew', () => {
  const { deck, run, shift } = startGame({ players: 0 });
  const { moles } = deck.getTotals();
  run(10);
  expect([deck.getTotals().moles, deck.awakeChunkCount, shift().wave]).toEqual([moles, 0, 0]);
  expect(rooms.flat()).toHaveLength(cellsOf().filter((cell) => tileAt(cell) === 'floor').length);
});

it('stops a walker at a door until it is opened, and will not close it on them', () => {
  const { hold, run, act, place, positionOf } = startGame();
  expect(() => act(useDoor)).toThrow('No door');
  place({ x: 22, y: 11 });
  hold({ y: 1, aim: aims.down });
  run(1);
  expect(positionOf().y).toBeCloseTo(11.59, 1);
  act(useDoor);
  run(1, () => positionOf().y > 12.4);
  expect(() => act(useDoor)).toThrow('in the doorway');
  run(0.4);
  expect(roomAt({ x: 22, y: Math.floor(positionOf().y) })).toBe(roomAt(galley));
});

it('blows a hole that empties one room and takes its crates, and refills it once patched', () => {
  const { hold, run, act, place, count, pressureAt, suitOf } = startGame();
  const crates = count(registry.cargo);
  place({ x: 13.5, y: 4.5 });
  hold({ aim: aims.up });
  act(plantCharge);
  expect(() => act(plantCharge)).toThrow('not ready');
  place({ x: 20, y: 11 });
  run(9);
  expect(pressureAt(cargoBay)).toBeLessThan(3000);
  expect(pressureAt({ x: 10, y: 11 })).toBeGreaterThan(100_000);
  expect(crates - count(registry.cargo)).toBeGreaterThanOrEqual(4);

  place({ x: 14, y: 4.6 });
  hold({ aim: aims.up, isWorking: true });
  expect(run(3, () => count(registry.patch) >= 2)).toBe(true);
  expect(suitOf().air).toBeLessThan(1);
  expect(run(20, () => pressureAt(cargoBay) > 90_000)).toBe(true);
});

it('sounds the alarm in a room with no oxygen, and changes its air', () => {
  const { stack, deck, run } = startGame({ players: 0 });
  const heard = [];
  stack.onEffect(cue, { play: ({ payload }) => heard.push(payload.kind) });
  for (const cell of rooms[roomAt(galley)])
    deck.editBox({ min: cell, clearGas: true, gases: { nitrogen: 41.5 } });
  expect(run(60, () => oxygenAt(deck, galley) > 0.6)).toBe(true);
  expect(heard).toEqual(['alarm']);
});

it('lights a leak, whose valve shuts only after the extinguisher has put it out', () => {
  const { world, hold, run, place, flame, leaks, shift, suitOf } = lightGalley();
  expect([flame(), shift().phase]).toEqual([1, 'emergency']);
  expect(shift().integrity).toBeLessThan(1);
  place({ x: 19.5, y: 15.3 });
  hold({ aim: aims.down, isWorking: true });
  run(1.6);
  expect(leaks()).toHaveLength(1);
  expect(suitOf().health).toBeLessThan(1);

  // The fire's draught has pushed them back.
  place({ x: 19.5, y: 15.3 });
  hold({ aim: aims.down + 3, isWorking: true, isSpraying: true });
  expect(run(6, () => leaks().length === 0)).toBe(true);
  expect(run(10, () => shift().phase === 'calm')).toBe(true);
  expect(countFlames(world)).toBe(0);
});

it('kills a fire by letting the air out', () => {
  const { world, run, flame } = lightGalley();
  for (const x of [22, 23]) removeWall(world, { x, y: 18 });
  expect(run(5, () => flame() === 0 && countFlames(world) === 0)).toBe(true);
  run(8);
  expect(flame()).toBe(0);
});

it('loses a crate that drifts slowly off the foot of the picture', () => {
  const { world, run, ecs } = startGame({ players: 0 });
  const [crate] = entitiesWith(world, registry.cargo);
  bodyOf(world, crate).setPosition({ x: 12, y: 21 });
  bodyOf(world, crate).setLinearVelocity({ x: 0, y: 2 });
  expect(run(5, () => !ecs.isAlive(crate))).toBe(true);
});

it('lets a crewmate help up someone who is down, and rescues them otherwise', () => {
  const { ecs, hold, run, act, place, memberOf, suitOf, positionOf } = startGame({ players: 3 });
  place({ x: 9, y: 11 }, 1);
  place({ x: 28, y: 11 }, 2);
  for (const player of [1, 2]) ecs.set(memberOf(player), registry.suit.health, 0);
  expect(() => act(plantCharge, 1)).toThrow('You are down');
  place({ x: 8, y: 11 });
  hold({ isWorking: true });
  run(2);
  expect([suitOf(1).health > 0.5, suitOf(2).health]).toEqual([true, 0]);
  run(8.1);
  expect([suitOf(2).health, positionOf(2).x < 24]).toEqual([1, true]);
});

it('loses a neglected station, and builds it again', () => {
  const { run, shift, count, world } = startGame();
  const crates = count(registry.cargo);
  for (const cell of cellsOf().filter((at) => isWall(at) && at.y === 3)) removeWall(world, cell);
  expect(run(180, () => shift().phase === 'lost')).toBe(true);
  expect(count(registry.cargo)).toBeLessThan(crates);
  expect(run(11, () => shift().phase === 'calm')).toBe(true);
  expect([shift().integrity, count(registry.hole), count(registry.cargo), countFlames(world)]).toEqual([
    1,
    0,
    crates,
    0,
  ]);
  run(0.1);
  // The player, the walls, and three groups of doors.
  expect(world.physics.colliderCount).toBe(crates + 5);
});

it('is won by a crew that deals with every emergency', () => {
  const { world, ecs, hold, run, place, shift, leaks } = startGame();
  const cellOf = (entity) => ecs.get(entity, registry.cell);
  for (let second = 0; second < 200 && shift().phase !== 'won'; second++) {
    const [job] = [...leaks(), ...entitiesWith(world, registry.hole)].map(cellOf);
    const spot = rooms
      .flat()
      .find((cell) => job && Math.abs(cell.x - job.x) + Math.abs(cell.y - job.y) === 1);
    place(spot ? { x: spot.x + 0.5, y: spot.y + 0.5 } : { x: 20, y: 11 });
    hold({ isWorking: true });
    run(1);
  }
  expect(shift()).toMatchObject({ phase: 'won', wave: 5 });
});

it('refuses impossible controls, stops a disconnected player, and removes one who leaves', () => {
  const { stack, world, hold, run, positionOf } = startGame();
  expect(() => hold({ x: 9 })).toThrow();
  expect(() => stack.apply(steer.create({ player: 0, args: null }))).toThrow();
  hold({ x: 1 });
  run(0.5);
  stack.apply(presence.create({ player: 0, args: 'disconnect' }));
  run(0.5);
  const { x } = positionOf();
  run(0.5);
  expect([x > 22, positionOf().x]).toEqual([true, x]);
  const colliders = world.physics.colliderCount;
  stack.apply(presence.create({ player: 0, args: 'leave' }));
  expect(world.physics.colliderCount).toBe(colliders - 1);
});

it('builds a larger world of whole stations', () => {
  const [one, three] = [1, 3].map((stations) => worldOf(defineBreach({ stations }).start()));
  expect(three.ecs.entityCount).toBe(3 * one.ecs.entityCount);
  expect(three.deck.getTotals().amount).toBe(3n * one.deck.getTotals().amount);
});
