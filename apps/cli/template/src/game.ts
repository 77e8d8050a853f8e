import { defineAction, defineInput, definePresence } from '@orrery/lockstep';
import { Quat, Vec3 } from '@orrery/maths';
import type { ColliderId, PhysicsContext } from '@orrery/physics';
import { defineGame, defineMember, defineSystem, type StackAccess } from '@orrery/runtime';
import { above, createLevel, facing, layers } from './level.ts';

/** `forward` and `right` are -1, 0 or 1. */
export type Stick = { forward: number; right: number; jump: boolean };
type Player = { body: ColliderId; car: ColliderId | null; heading: number; stick: Stick };

const WALK_SPEED = 6; // m/s
const TURN_SPEED = 2.6; // rad/s
const BALL_TICKS = 120;
const NO_KEYS: Stick = { forward: 0, right: 0, jump: false };

export const physics = defineMember<PhysicsContext>('physics');
const spawnOf = (player: number) => above((player % 2 ? -1.5 : 1.5) * (1 + (player >> 1)), -9, 1);

export const match = defineSystem({
  key: 'match',
  version: 1,
  state: {
    players: {} as Record<number, Player>,
    balls: [] as { id: ColliderId; owner: number; endTick: number }[],
    /** By crate: the player who has painted it. */
    paint: {} as Record<number, number>,
  },
  tick({ players, balls, paint }, { get, tickCount, deltaSeconds }) {
    const world = get(physics);
    const painters = new Map(balls.map(({ id, owner }) => [id, owner]));
    for (const [number, player] of Object.entries(players)) {
      if (player.car) painters.set(player.car, Number(number));
      move(world, player, deltaSeconds);
      player.stick = NO_KEYS;
    }
    for (const { phase, colliderA: a, colliderB: b } of world.events.contacts) {
      const [painter, target] = painters.has(a) ? [painters.get(a), b] : [painters.get(b), a];
      const isCrate = world.getCollider(target)?.layer === layers.crate;
      if (phase === 'enter' && isCrate && painter !== undefined && painter in players)
        paint[target] = painter;
    }
    while (balls.length > 0 && balls[0].endTick <= tickCount) world.getBody(balls.shift()!.id)!.destroy();
    if (tickCount % 30 === 0) rescueFromSea(world);
  },
});

function move(world: PhysicsContext, player: Player, deltaSeconds: number): void {
  const { forward, right, jump } = player.stick;
  if (player.car) {
    const car = world.getVehicle(player.car)!;
    const brake = forward * car.speed < -1 ? 1 : forward === 0 ? 0.2 : 0;
    car.setControls({ throttle: forward, steering: 0.7 * right, brake, handbrake: jump });
    return;
  }
  const character = world.getCharacter(player.body)!;
  player.heading -= right * TURN_SPEED * deltaSeconds;
  character.setRotation(facing(player.heading));
  character.setWalkVelocity(Quat.rotate(character.rotation, { x: 0, y: 0, z: WALK_SPEED * forward }));
  if (jump && character.isGrounded) character.jump(5.5);
}

function rescueFromSea(world: PhysicsContext): void {
  for (const id of world.getColliderIds()) {
    const body = world.getBody(id);
    if (!body?.isActive || body.position.y > -2 || body.layer === layers.ball) continue;
    body.setPose({ position: above(body.position.x / 4, body.position.z / 4, 6), rotation: facing(0) });
    if (body.motionType === 'dynamic') body.setLinearVelocity(Vec3.create());
  }
}

/** Takes a player out of a car, or else into a free one that is near. */
function toggleCar({ get, stateOf }: StackAccess, number: number): void {
  const [world, { players }] = [get(physics), stateOf(match)];
  const player = players[number];
  const character = world.getCharacter(player.body)!;
  if (player.car) {
    const car = world.getVehicle(player.car)!;
    car.setControls({ throttle: 0, brake: 1 });
    player.heading = Quat.toEuler(car.rotation, 'YXZ').y;
    const door = Vec3.add(car.position, Quat.rotate(facing(player.heading), { x: 2, y: 0, z: 0 }));
    character.activate({ position: above(door.x, door.z, 1.2), rotation: facing(player.heading) });
    player.car = null;
    return;
  }
  const free = world.getVehicleIds().filter((id) => Object.values(players).every(({ car }) => car !== id));
  const car = free
    .map((id) => world.getBody(id)!)
    .find((it) => Vec3.distance(it.position, character.position) < 6);
  if (!car) return;
  const isOnItsRoof = Quat.rotate(car.rotation, { x: 0, y: 1, z: 0 }).y < 0.5;
  if (isOnItsRoof)
    car.setPose({ position: above(car.position.x, car.position.z, 1.5), rotation: character.rotation });
  character.deactivate();
  player.car = car.id;
}

export const steer = defineInput({
  key: 'steer',
  // It comes over the network, so trust nothing in it.
  parse(given): Stick {
    const { forward, right, jump } = given as Stick;
    return { forward: Math.sign(forward) || 0, right: Math.sign(right) || 0, jump: jump === true };
  },
  apply(stick, { stateOf }, player) {
    stateOf(match).players[player].stick = stick;
  },
});

export const drive = defineAction({ key: 'drive', apply: (_, stack, player) => toggleCar(stack, player) });

export const shoot = defineAction({
  key: 'shoot',
  apply(_, { get, stateOf, tickCount }, owner) {
    const { players, balls } = stateOf(match);
    if (balls.some((ball) => ball.owner === owner && ball.endTick > tickCount + BALL_TICKS - 10)) return;
    const from = get(physics).getBody(players[owner].car ?? players[owner].body)!;
    const { id } = get(physics).createBody({
      shape: { type: 'sphere', radius: 0.25 },
      position: Vec3.add(from.position, Quat.rotate(from.rotation, { x: 0, y: 0.5, z: 0.8 })),
      linearVelocity: Quat.rotate(from.rotation, { x: 0, y: 2, z: 28 }),
      mass: 12,
      layer: layers.ball,
      parent: from, // so that it passes through whoever shot it
    });
    balls.push({ id, owner, endTick: tickCount + BALL_TICKS });
  },
});

export const presence = definePresence({
  key: 'presence',
  apply(event, stack, number) {
    const { players, paint } = stack.stateOf(match);
    if (event === 'join') {
      const { id } = stack.get(physics).createCharacter({ position: spawnOf(number), layer: layers.player });
      players[number] = { body: id, car: null, heading: 0, stick: NO_KEYS };
    } else if (event === 'leave') {
      if (players[number].car) toggleCar(stack, number);
      stack.get(physics).getCharacter(players[number].body)!.destroy();
      delete players[number];
      for (const crate in paint) if (paint[crate] === number) delete paint[crate];
    }
  },
});

export const game = defineGame({
  id: 'crate-island',
  version: 1,
  commands: [steer, drive, shoot, presence],
  create: ({ seed }) => ({ members: [match, physics.use(createLevel(seed))] }),
});
