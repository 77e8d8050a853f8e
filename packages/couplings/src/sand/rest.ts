// Forces keep a body awake, and ripples of one cell never let a floating one quite stop. So the coupling judges rest
// itself: by a body staying in one place for a while.
import { type Quat, Vec3 } from '@orrery/maths';
import { boxOf, clip, grow, type Surroundings, type Visitor } from './surroundings.js';

/** Cells, for its origin and for its farthest point's turn about that. */
const DRY = { range: 1, seconds: 1.5 };
/** Among flotsam a body may bob by some cells for ever. A lone one has stopped bobbing in this time. */
const AFLOAT = { range: 5, seconds: 3.5 };
export const SLEEP_SECONDS: number = AFLOAT.seconds;
/** m/s². */
const EARTH_GRAVITY = 9.81;

const restOf = ({ link }: Visitor): typeof DRY => (link.isWet ? AFLOAT : DRY);

/** A number that changes by about the radians that a body turns, and has no seam where its angle wraps round. */
function turnOf({ body }: Visitor): number {
  const { rotation } = body;
  if (typeof rotation === 'number') return Math.abs(rotation);
  const { x, y, z } = rotation as Quat;
  return 2 * (Math.abs(x) + Math.abs(y) + Math.abs(z));
}

/** Counts up to `limit`, so that the state of a resting world stops changing. */
export function timeRest(visitor: Visitor, seconds: number, limit: number): void {
  const { link, pose } = visitor;
  const turn = turnOf(visitor);
  const moved = Math.max(
    Math.abs(pose.x - link.restX),
    Math.abs(pose.y - link.restY),
    0.5 * link.reach * Math.abs(turn - link.restTurn),
  );
  if (moved <= restOf(visitor).range) link.restSeconds = Math.min(limit, link.restSeconds + seconds);
  else Object.assign(link, { restX: pose.x, restY: pose.y, restTurn: turn, restSeconds: 0, isWet: false });
  link.isWet ||= link.lift !== 0;
}

/** Whether no part of it is as fast as a fall would be after a quarter of a tick. */
export function isStill({ physics, space, transform }: Surroundings, { body, link }: Visitor): boolean {
  const spin = body.angularVelocity;
  const turning = typeof spin === 'number' ? Math.abs(spin) : Vec3.length(spin);
  const speed = Math.max(
    Vec3.length(space.lift(body.linearVelocity)),
    0.5 * turning * link.reach * transform.cellSize.x,
  );
  return speed < (0.25 * EARTH_GRAVITY) / physics.info.tickRate;
}

/** Sleep stops a body's whole island, so it waits while a neighbour moves. */
export function sleepIfResting(
  surroundings: Surroundings,
  visitor: Visitor,
  visitors: readonly Visitor[],
): void {
  const { body, link } = visitor;
  if (link.restSeconds < restOf(visitor).seconds || body.isSleeping || !isStill(surroundings, visitor))
    return;
  const box = grow(boxOf(visitor), 2);
  const isBusy = (other: Visitor): boolean =>
    other.link.restSeconds < DRY.seconds / 2 && clip(boxOf(other), box).width > 0;
  if (!visitors.some(isBusy)) body.sleep();
}
