import { Context, defineRegistry, field } from '@orrery/ecs';
import {
  defineAction,
  defineInput,
  definePresence,
  LockstepClient,
  MemoryNetwork,
  Room,
} from '@orrery/lockstep';
import { PhysicsContext } from '@orrery/physics';
import { defineGame, defineMember, defineSystem } from '@orrery/runtime';
import { SandWorld } from '@orrery/sand';

// A game in which a second player keeps the first one's predictions wrong.

export const physics = defineMember('physics');
export const ecs = defineMember('ecs');
export const sand = defineMember('sand');
export const registry = defineRegistry({ position: field('vec3'), owner: field('u8') });
export const SPEED = 5;
const LIFE_TICKS = 30;
const ball = { type: 'sphere', radius: 0.2 };

const rules = defineSystem({
  key: 'rules',
  version: 1,
  state: { shots: [] },
  tick(state, { get, tickCount }) {
    while (state.shots[0]?.until <= tickCount) {
      const shot = state.shots.shift();
      get(physics).getBody(shot.body).destroy();
      get(ecs).destroyEntity(shot.entity);
      get(sand).getBody(shot.walker).destroy();
    }
  },
});

export const heroOf = (world, player) => world.get(physics).findId(`hero ${player}`);
const bodyOf = (world, player) => world.get(physics).getBody(heroOf(world, player));

export const strafe = defineInput({
  key: 'strafe',
  parse: Math.sign,
  apply: (way, world, player) => bodyOf(world, player).setLinearVelocity({ x: SPEED * way, y: 0, z: 0 }),
});
export const warp = defineAction({
  key: 'warp',
  parse: Number,
  apply: (y, world, player) => bodyOf(world, player).setPosition({ ...bodyOf(world, player).position, y }),
});
/** Makes one object in each engine, marked with its owner. */
export const fire = defineAction({
  key: 'fire',
  apply(_, world, owner) {
    const position = { x: 0, y: 1000 + world.tickCount, z: 10 * owner };
    world.stateOf(rules).shots.push({
      until: world.tickCount + LIFE_TICKS,
      body: world.get(physics).createBody({ shape: ball, position, layer: 1 + owner }).id,
      entity: world.get(ecs).createEntity({ position, owner }),
      walker: world.get(sand).createBody({ x: 0, y: 0, width: 1 + owner, height: 1, gravityScale: 0 }).id,
    });
  },
});
const presence = definePresence({
  key: 'presence',
  apply(event, { get }, player) {
    if (event !== 'join') return;
    const position = { x: 0, y: 0, z: 10 * player };
    get(physics).createBody({ shape: ball, position, key: `hero ${player}`, motionType: 'kinematic' });
  },
});

const game = defineGame({
  id: 'arena',
  version: 1,
  commands: [strafe, warp, fire, presence],
  create: () => ({
    members: [
      rules,
      physics.use(new PhysicsContext({ environment: { gravity: { x: 0, y: 0, z: 0 } } })),
      ecs.use(new Context({ registry })),
      sand.use(new SandWorld({ bounds: { x: 0, y: 0, width: 64, height: 64 } })),
    ],
  }),
});

/** Two players who have joined, and the function that runs one frame of everything. */
export function startMatch({ roundTripSeconds = 0.12, jitterSeconds = 0, frameSeconds = 1 / 60 } = {}) {
  const room = new Room({ hashInterval: 600 });
  const network = new MemoryNetwork({ seed: 1, roundTripSeconds, jitterSeconds });
  const [local, remote] = ['predict', 'wait'].map(
    (mode) => new LockstepClient({ game, mode, transport: network.createTransport(room) }),
  );
  const frame = () => {
    for (const part of [network, room, local, remote]) part.update(frameSeconds);
  };
  for (let seconds = 0; seconds < 3; seconds += frameSeconds) frame();
  return { local, remote, frame };
}
