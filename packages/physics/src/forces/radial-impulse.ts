import { Fixed64 } from '@orrery/fixed-point';
import { Vec3 } from '@orrery/maths';
import { requireBoolean, requireChoice, requireOptions } from '@orrery/runtime/engine';
import { mobilityOf, unit } from '../bodies/dynamics.js';
import { worldCenterOf } from '../bodies/frames.js';
import type { ColliderId } from '../bodies/store.js';
import { BODY } from '../kernel-records.js';
import { Queries, type Ray } from '../queries/queries.js';
import type { Shape } from '../shapes/types.js';
import { type Dimension, parseScalar, parseSpace, present, type Vector } from '../space.js';
import { DOMAIN, DYNAMIC, MAX_LOAD } from '../state/codes.js';
import type { Commands, World } from '../world/world.js';

/** A blast. */
export interface RadialImpulse<D extends Dimension = '3d'> {
  readonly position: Vector<D>;
  readonly radius: number;
  /** Newton seconds on a body at the middle. Below 0, it pulls. */
  readonly impulse: number;
  /** With `'linear'`, the default, it fades to nothing at `radius`, measured to each body's nearest point. */
  readonly falloff?: 'linear' | 'none' | undefined;
  /** Whether solid colliders shelter what is behind them. Default true. */
  readonly cover?: boolean | undefined;
  /** Bit `1 << layer` lets that layer be pushed, and be cover. Default: all. */
  readonly layerMask?: number | undefined;
  /** Is neither pushed nor cover, as the grenade itself. */
  readonly exclude?: Ray['exclude'];
}

/** A body or a character that a blast has reached. */
export interface RadialHit {
  readonly collider: ColliderId;
  /** The share of the impulse that it got, from above 0 to 1. */
  readonly share: number;
}

function applyRadialImpulse(
  world: World,
  args: RadialImpulse<Dimension> & { readonly dimension: Dimension },
): RadialHit[] {
  const operation = 'applyRadialImpulse';
  const { colliders, core, kernel } = world;
  const keys = [
    'dimension',
    'position',
    'radius',
    'impulse',
    'falloff',
    'cover',
    'layerMask',
    'exclude',
  ] as const;
  const {
    position,
    falloff = 'linear',
    cover = true,
    layerMask,
    exclude,
  } = requireOptions(operation, args, keys);
  const space = parseSpace(operation, args.dimension);
  const origin = space.parseVector(operation, 'position', position);
  const radius = parseScalar(operation, 'radius', args.radius, 2 ** -13);
  const strength = parseScalar(operation, 'impulse', args.impulse, -MAX_LOAD, MAX_LOAD);
  const fades = requireChoice(operation, 'falloff', falloff, ['linear', 'none']) === 'linear';
  requireBoolean(operation, 'cover', cover);
  const queries = new Queries(world, space);
  const carrierOf = (id: ColliderId): number => colliders.attachments.carrierOf(colliders.find(id)!.slot);

  function isExposed(slot: number, point: Vec3): boolean {
    const way = Vec3.sub(point, origin);
    if (!cover || !unit(way)) return true;
    const ray = {
      origin: position,
      direction: present(space, way),
      maxDistance: Math.max(0, Vec3.length(way) - 1e-4),
    };
    // What the blast is inside of, such as the floor that it lies on, shelters nothing.
    const first = [...queries.raycastAll({ ...ray, layerMask, exclude })].find(
      ({ distance }) => distance > 0,
    );
    return !first || carrierOf(first.collider) === slot;
  }

  const shape = { type: space.isPlanar ? 'circle' : 'sphere', radius } as Shape<Dimension>;
  const pushes = new Map<number, { share: number; point: Vec3; impulse: Vec3 }>();
  for (const hit of queries.overlapAll({ shape, position, layerMask, exclude })) {
    const slot = carrierOf(hit.collider);
    if (pushes.has(slot) || !(colliders.is(slot, DYNAMIC) || world.walks(colliders.idAt(slot)))) continue;
    const [point, center] = [
      space.parseVector(operation, 'point', hit.point),
      worldCenterOf(colliders, slot),
    ];
    const exposure = (Number(isExposed(slot, point)) + Number(isExposed(slot, center))) / 2;
    const share = Fixed64.snap(exposure * (fades ? 1 - hit.distance / radius : 1));
    const direction =
      unit(Vec3.sub(center, origin)) ?? space.parseVector(operation, 'up', { x: 0, y: 1, z: 0 });
    if (share > 0) pushes.set(slot, { share, point, impulse: Vec3.scale(direction, share * strength) });
  }
  return [...pushes].map(([slot, { share, point, impulse }]) => {
    const id = colliders.idAt(slot);
    if (colliders.is(slot, DYNAMIC)) {
      const { center, angular } = mobilityOf(colliders, slot);
      const turn = Vec3.cross(Vec3.sub(point, center), impulse);
      // A crumb beside a bomb leaves as fast as anything can, and is not refused.
      const speed = Math.max(
        Vec3.length(impulse) / colliders.table.getNumber(slot, BODY.mass),
        Vec3.length(angular(turn)),
      );
      const [{ x, y, z }, twist] = [impulse, turn].map((vector) =>
        Vec3.scale(vector, Math.min(1, DOMAIN / 2 / speed)),
      ) as [Vec3, Vec3];
      kernel.calls.applyImpulse(slot, x, y, z, twist.x, twist.y, twist.z);
    } else core.run('pushCharacter', { id, impulse: present(space, impulse) });
    return { collider: id, share };
  });
}

export function radialCommands(world: World): Commands {
  return {
    applyRadialImpulse: (args: Parameters<typeof applyRadialImpulse>[1]) => applyRadialImpulse(world, args),
  };
}
