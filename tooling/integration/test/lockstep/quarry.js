import { AtmosWorld } from '@orrery/api';
import { Context, defineRegistry, field, primaryKey } from '@orrery/ecs';
import { defineAction, defineInput, definePresence } from '@orrery/lockstep';
import { Random } from '@orrery/maths';
import { PhysicsContext } from '@orrery/physics';
import { defineGame, defineMember, defineSystem } from '@orrery/runtime';
import { SandWorld, standardMaterials } from '@orrery/sand';

// A small game in which gas pushes bodies, which belong to entities and drop sand. It is plain JavaScript, so
// that other processes can load it.

const TICK_RATE = 20;
export const registry = defineRegistry({ player: primaryKey('u8'), body: field('f64'), score: field('i32') });
const [atmos, physics, sand] = ['atmos', 'physics', 'sand'].map(defineMember);
export const ecs = defineMember('ecs');

function whole(given, min, max) {
  if (Number.isInteger(given) && given >= min && given <= max) return given;
  throw new Error(`give a whole number from ${min} to ${max}`);
}

export const sticks = defineSystem({
  key: 'sticks',
  version: 1,
  state: { pushes: [0, 0, 0, 0, 0] },
  tick({ pushes }, { get }) {
    const [context, room] = [get(ecs), get(atmos).simulations[0]];
    const draught = room.sample({ x: 0, y: 0 }).pressure - room.sample({ x: 3, y: 3 }).pressure;
    pushes.forEach((push, player) => {
      const entity = context.tryGetEntityByKey(registry.player, player);
      if (entity === undefined) return;
      const body = get(physics).getBody2D(context.get(entity, registry.body));
      body.applyForce({ x: 4 * push + draught / 5000, y: 0 });
    });
  },
});

const push = defineInput({
  key: 'push',
  parse: (given) => whole(given, -1, 1),
  apply(direction, { stateOf }, player) {
    stateOf(sticks).pushes[player] = direction;
  },
});

/** It is refused when the player is too far left, and by then it has changed engines. */
const blast = defineAction({
  key: 'blast',
  parse: (given) => whole(given, 0, 3),
  apply(place, { get }, player) {
    const context = get(ecs);
    const entity = context.getEntityByKey(registry.player, player);
    const body = get(physics).getBody2D(context.get(entity, registry.body));
    get(atmos).simulations[0].addGas({ x: place, y: 0 }, { gas: 'oxygen', moles: 10 });
    body.applyImpulse({ x: 0, y: 2 });
    const x = 15 + Math.round(3 * body.position.x);
    get(sand).fillRect({ x: 8 * place, y: 24, width: 8, height: 8, material: 'empty' });
    get(sand).fillRect({ x, y: 0, width: 3, height: 3, material: place % 2 ? 'sand' : 'water' });
    context.set(entity, registry.score, context.get(entity, registry.score) + 1);
    if (body.position.x < -2) throw new Error('too far left');
  },
});

const presence = definePresence({
  key: 'presence',
  apply(event, { get, stateOf }, player) {
    stateOf(sticks).pushes[player] = 0;
    if (event === 'join') {
      const shape = { type: 'circle', radius: 0.4 };
      const body = get(physics).createBody2D({ shape, mass: 1, position: { x: player - 2, y: 2 } });
      get(ecs).createEntity({ player, body: body.id, score: 0 });
    } else if (event === 'leave') {
      const entity = get(ecs).getEntityByKey(registry.player, player);
      get(physics).getBody2D(get(ecs).get(entity, registry.body)).destroy();
      get(ecs).destroyEntity(entity);
    }
  },
});

export function defineQuarry(system = sticks) {
  return defineGame({
    id: 'quarry',
    version: 1,
    commands: [push, blast, presence],
    create() {
      const air = new AtmosWorld({ tickRate: TICK_RATE, config: { gases: [{ name: 'oxygen' }] } });
      const room = air.createSimulation({ flat: true, chunkSize: { x: 4, y: 4 } });
      room.createChunk({ x: 0, y: 0 });
      room.setClassification({ x: 0, y: 3 }, 'void');
      const bodies = new PhysicsContext({ tickRate: TICK_RATE, settings: { mode: '2d' } });
      for (const [x, y, size] of [
        [0, -5, 10],
        [-9, 0, 10],
        [9, 0, 10],
      ])
        bodies.createCollider2D({
          shape: { type: 'box', size: { x: size, y: x === 0 ? size : 100 } },
          position: { x, y },
        });
      const materials = standardMaterials.filter(({ name }) => name === 'sand' || name === 'water');
      const pit = new SandWorld({
        tickRate: TICK_RATE,
        materials,
        bounds: { x: 0, y: 0, width: 32, height: 32 },
      });
      const context = new Context({ registry, tickRate: TICK_RATE, maxEntities: 8 });
      return { members: [ecs.use(context), system, atmos.use(air), physics.use(bodies), sand.use(pit)] };
    },
  });
}

export default defineQuarry();

/** What a player does in one frame of `seconds`: it turns about every `turnSeconds`, and blasts half as often. */
export function act(client, random, seconds, turnSeconds) {
  if (client.status !== 'playing') return;
  if (Random.chance(random, seconds / turnSeconds)) client.setInput(push, Random.int(random, -1, 2));
  if (Random.chance(random, seconds / turnSeconds / 2)) client.send(blast, Random.int(random, 0, 4));
}
