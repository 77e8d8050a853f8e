// Lift by Archimedes' principle, and a drag in proportion to the liquid displaced. Both are solved implicitly,
//
//   Δv = (lift·g / m − g − c·r·v)·Δt / (1 + c·r·Δt)      with r = displaced / m,
//
// so that a very light body is stable at any tick rate.
import { Vec3 } from '@orrery/maths';
import { bulkOf } from '../bodies/bulk.js';
import { placerOf } from './frame.js';
import type { Surroundings, Visitor } from './surroundings.js';

/** c, per second. It damps a floating body's bobbing in about two swings. */
const DRAG = 4;
/** Cells. A smaller body has more drag in proportion, or its lift, which comes in whole cells, would make it hop. */
const SMALL_SIDE = 10;
/** A sleeping body wakes when its lift has changed by this share of its weight, and by more than ripples explain. */
const WAKING_SHARE = 0.1;
/** A lift below this share of its weight is left out, so that a splash keeps no body awake. */
const LEAST_SHARE = 0.03;
const RIPPLE_CELLS = 1.25;

/** m³. A 2D body is one metre deep, as its `density` has it. */
function volumeOfCell({ space, transform }: Surroundings, { body, piece }: Visitor): number {
  return space.dimension === '2d'
    ? transform.cellSize.x * transform.cellSize.y
    : bulkOf(body).volume / piece!.cellCount;
}

/** `gravity` is m/s² downwards in the sand. */
export function float(surroundings: Surroundings, visitor: Visitor, gravity: number, seconds: number): void {
  const { sand, frame, space } = surroundings;
  const { body, link, pose, piece } = visitor;
  const immersion = sand.pieces.measureImmersion(piece!.id);
  const { displaced, lift: rough, moment, waterline, ownCenter } = immersion;
  if (displaced === 0 && rough === 0 && link.lift === 0) return;
  const volume = volumeOfCell(surroundings, visitor);
  const { mass } = body;
  // The piece stands on whole cells. Counting the rest makes the lift smooth, so the body can come to rest.
  const middle = placerOf(pose)(ownCenter.x, ownCenter.y);
  const lift = volume * (rough + waterline * (middle.y - immersion.center.y));
  if (Math.max(volume * displaced, Math.abs(lift)) < LEAST_SHARE * mass) {
    if (body.isSleeping && Math.abs(link.lift) > WAKING_SHARE * mass) body.wake();
    link.lift = 0;
    return;
  }
  const tolerance = Math.max(WAKING_SHARE * mass, RIPPLE_CELLS * volume * Math.abs(waterline));
  if (body.isSleeping && Math.abs(lift - link.lift) <= tolerance) return;
  link.lift = lift;

  const drag = DRAG * Math.max(1, SMALL_SIDE / Math.sqrt(piece!.cellCount)) * volume * displaced;
  const share = 1 / (1 + (drag * seconds) / mass);
  const down = space.lift(frame.down);
  const weight = mass * gravity * body.gravityScale;
  const velocity = space.lift(body.linearVelocity);
  const center = space.lift(body.worldCenterOfMass);
  const buoyancy = Vec3.scale(down, -share * lift * gravity);
  const rest = Vec3.sub(Vec3.scale(down, (share - 1) * weight), Vec3.scale(velocity, share * drag));
  body.applyForce(space.lower(Vec3.add(buoyancy, rest)));

  const centerX = surroundings.transform.toGrid(center).x;
  const arm = space.lift(frame.vectorToMetres({ x: volume * (moment + rough * (middle.x - centerX)), y: 0 }));
  const torque = Vec3.cross(arm, Vec3.scale(down, -share * gravity));
  const spin = body.angularVelocity;
  // A 2D body turns from world X toward Z, which is about -Y.
  body.applyTorque((typeof spin === 'number' ? -torque.y : torque) as never);
  body.setAngularVelocity((typeof spin === 'number' ? share * spin : Vec3.scale(spin, share)) as never);
}
