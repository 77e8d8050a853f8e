// Forces and kinematic targets. One that a system gives acts for that system's interval, and any other for one tick.

import { Quat, Vec3 } from '@orrery/maths';
import { invalidArgument, requireNumber, type SavedBlocks } from '@orrery/runtime/engine';
import { BODY } from '../kernel-records.js';
import { clampVector, isWithin, snapVector, space3D, type Turn, wrapAngle } from '../space.js';
import { ACTIVE, DYNAMIC, HAS_TARGET, KINEMATIC, MAX_LOAD, PLANAR } from '../state/codes.js';
import { type Interval, SLIVER } from '../state/timetable.js';
import type { World } from '../world/world.js';
import { ORIGIN } from './poses.js';
import type { ColliderStore, Load, Move } from './store.js';

const NO_LOAD: Load = { force: ORIGIN, torque: ORIGIN };

function intervalOf({ core, configuration }: World): Interval {
  const { path, tickCount, info } = core.scope.caller ?? core;
  return { caller: path, callerTick: tickCount, ticks: configuration.tickRate / info.tickRate };
}

/** Whether a whole number of such intervals make one tick. */
function fitsTick({ ticks }: Interval): boolean {
  return ticks <= 1 && Math.abs(Math.round(1 / ticks) * ticks - 1) < SLIVER;
}

function sum(load: Load, more: Load, share: number): Load {
  const add = (name: keyof Load): Vec3 => snapVector(Vec3.add(load[name], Vec3.scale(more[name], share)));
  return { force: add('force'), torque: add('torque') };
}

function requireBearable(load: Load): Load {
  if (isWithin(load.force, MAX_LOAD) && isWithin(load.torque, MAX_LOAD)) return load;
  throw invalidArgument('applyForce', `this tick's force or torque would exceed ${MAX_LOAD}.`);
}

function loadAt({ table }: ColliderStore, slot: number): Load {
  return { force: table.getVec(slot, BODY.force), torque: table.getVec(slot, BODY.torque) };
}

function writeLoad({ table, inputs, kernel }: ColliderStore, slot: number, { force, torque }: Load): void {
  table.setVec(slot, BODY.force, force);
  table.setVec(slot, BODY.torque, torque);
  inputs.markChanged(slot);
  kernel.calls.touch(slot);
}

/** For an active dynamic body. While its dimension is paused, the force passes and does nothing. */
export function addLoad(world: World, slot: number, load: Load): void {
  const { colliders } = world;
  if (!world.runs(colliders.spaceAt(slot))) return;
  const interval = intervalOf(world);
  if (fitsTick(interval)) {
    writeLoad(colliders, slot, requireBearable(sum(loadAt(colliders, slot), load, interval.ticks)));
    return;
  }
  colliders.loads.add(colliders.idAt(slot), interval, (earlier = NO_LOAD) =>
    requireBearable(sum(earlier, load, 1)),
  );
  world.kernel.calls.touch(slot);
}

/** Where the next tick is to end. */
function targetAt(store: ColliderStore, slot: number): { position: Vec3; turn: Turn } {
  const { table } = store;
  if (table.getInt(slot, BODY.status) & HAS_TARGET)
    return {
      position: table.getVec(slot, BODY.targetPosition),
      turn: table.getQuat(slot, BODY.targetRotation),
    };
  return { position: table.getVec(slot, BODY.position), turn: store.turnAt(slot) };
}

function writeTarget(store: ColliderStore, slot: number, { position, turn }: Move): void {
  const { table } = store;
  const former = targetAt(store, slot);
  table.setVec(slot, BODY.targetPosition, position ?? former.position);
  table.setQuat(slot, BODY.targetRotation, turn ?? former.turn);
  table.setBits(slot, BODY.status, HAS_TARGET, true);
  store.motions.markChanged(slot);
  store.inputs.markChanged(slot);
}

/** For a kinematic body. */
export function setTarget(world: World, slot: number, { position, turn }: Move): void {
  const { colliders } = world;
  if (!colliders.is(slot, ACTIVE)) return;
  const [id, interval] = [colliders.idAt(slot), intervalOf(world)];
  if (fitsTick(interval)) {
    colliders.moves.cancel(id);
    writeTarget(colliders, slot, { position, turn });
  } else {
    colliders.moves.add(id, interval, (earlier) => ({
      position: position ?? earlier?.position,
      turn: turn ?? earlier?.turn,
    }));
  }
}

function blendTurns(isPlanar: boolean, from: Turn, to: Turn, share: number): Turn {
  if (isPlanar)
    return { ...from, x: wrapAngle(share === 1 ? to.x : from.x + share * wrapAngle(to.x - from.x)) };
  return space3D.parseRotation('moveTo', 'rotation', share === 1 ? to : Quat.slerp(from, to, share));
}

/** Before the solver: gives each body this tick's share of what systems have asked for. */
export function feedInputs(world: World): void {
  const { colliders } = world;
  const { loads, moves } = colliders;
  const slotIn = (id: number, role: number): number | undefined => {
    const { slot, space } = colliders.find(id) ?? {};
    return space && world.runs(space) && colliders.is(slot!, role) && colliders.is(slot!, ACTIVE)
      ? slot
      : undefined;
  };
  for (const id of loads.ids) {
    const slot = slotIn(id, DYNAMIC);
    if (slot === undefined) loads.cancel(id);
    else
      loads.advance(id, (load, ticks) => {
        const { force, torque } = sum(loadAt(colliders, slot), load, ticks);
        writeLoad(colliders, slot, {
          force: clampVector(force, MAX_LOAD),
          torque: clampVector(torque, MAX_LOAD),
        });
      });
  }
  for (const id of moves.ids) {
    const slot = slotIn(id, KINEMATIC);
    if (slot === undefined) moves.cancel(id);
    else
      moves.advance(id, ({ position, turn }, ticks, ticksLeft) => {
        const [from, share] = [targetAt(colliders, slot), ticks / ticksLeft];
        writeTarget(colliders, slot, {
          position: position && snapVector(Vec3.lerp(from.position, position, share)),
          turn: turn && blendTurns(colliders.is(slot, PLANAR), from.turn, turn, share),
        });
      });
  }
}

/** Takes its blocks out of `blocks`. */
export function planInputs({ loads, moves }: ColliderStore, blocks: SavedBlocks): () => void {
  const operation = 'input';
  const loadLoads = loads.planRestore(blocks, ({ force, torque }) => ({
    force: space3D.parseVector(operation, 'force', force, MAX_LOAD),
    torque: space3D.parseVector(operation, 'torque', torque, MAX_LOAD),
  }));
  const loadMoves = moves.planRestore(blocks, ({ position, turn }) => {
    const part = (axis: keyof Turn): number => requireNumber(operation, `turn.${axis}`, turn?.[axis], -4, 4);
    return {
      position: position === undefined ? position : space3D.parseVector(operation, 'position', position),
      turn: turn === undefined ? turn : { x: part('x'), y: part('y'), z: part('z'), w: part('w') },
    };
  });
  return () => {
    loadLoads();
    loadMoves();
  };
}
