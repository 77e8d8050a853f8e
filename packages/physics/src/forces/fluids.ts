// Buoyancy and drag. A body that displaces the mass M of fluid gets the lift -M·g at the middle of that, and its velocity
// through the fluid fades at the rate drag·M/m. Both are implicit, so that a balloon is as steady as a barge.

import { Fixed64 } from '@orrery/fixed-point';
import { Quat, Vec3 } from '@orrery/maths';
import {
  invalidArgument,
  requireArray,
  requireInteger,
  requireOptions,
  type SavedBlocks,
} from '@orrery/runtime/engine';
import { addSteadyLoad, along, gravityOf, unit, without } from '../bodies/dynamics.js';
import { worldCenterOf } from '../bodies/frames.js';
import {
  addCollider,
  COLLIDER_OPTIONS,
  type CreateArgs,
  slotFor,
  type Target,
} from '../bodies/life-commands.js';
import type { ColliderDescription } from '../bodies/options.js';
import { ORIGIN } from '../bodies/poses.js';
import type { ColliderId } from '../bodies/store.js';
import { BODY } from '../kernel-records.js';
import { axesOf, inertiaOf } from '../shapes/moments.js';
import { type Dimension, parseScalar, parseSpace, type Space, space3D, type Vector } from '../space.js';
import { ACTIVE, AWAKE, DYNAMIC, MAX_LOAD } from '../state/codes.js';
import { SavedMap } from '../state/saved-map.js';
import type { Commands, Extension, World } from '../world/world.js';
import { displacementOf } from './displacement.js';

export interface FluidProperties<D extends Dimension = '3d'> {
  /** Kilograms a cubic metre, or a square metre in 2D. A body floats if its own is lower. Default 1,000. */
  readonly density?: number | undefined;
  /** Per second: how fast a floating body loses its speed through the fluid. Default 2. */
  readonly linearDrag?: number | undefined;
  /** The same for its spin. Default 2. */
  readonly angularDrag?: number | undefined;
  /** Metres a second: its current, in world axes. Default: none. */
  readonly flow?: Vector<D> | undefined;
}

/** Its surface is level, at the top of its shape. */
export interface FluidOptions<D extends Dimension = '3d'>
  extends FluidProperties<D>,
    Omit<ColliderDescription<D>, 'isTrigger'> {}

/** In the engine's own axes. */
interface Substance {
  readonly density: number;
  readonly linearDrag: number;
  readonly angularDrag: number;
  readonly flow: Vec3;
}

interface FluidState {
  readonly substance: Substance;
  /** The height of its surface and the bodies in it, as the last tick began. A change wakes them. */
  readonly level: number;
  readonly wet: readonly ColliderId[];
}

const PROPERTIES = ['density', 'linearDrag', 'angularDrag', 'flow'] as const;
const WATER: Substance = { density: 1000, linearDrag: 2, angularDrag: 2, flow: ORIGIN };
/** Metres: the surface of a fluid without gravity, which wets all that touches it. */
const NO_SURFACE = MAX_LOAD;

function parseSubstance(
  operation: string,
  space: Space,
  changes: FluidProperties<Dimension>,
  base: Substance,
): Substance {
  const read = (name: Exclude<keyof Substance, 'flow'>): number =>
    parseScalar(operation, name, changes?.[name] ?? base[name], 0);
  const flow = changes?.flow === undefined ? base.flow : space.parseVector(operation, 'flow', changes.flow);
  return { density: read('density'), linearDrag: read('linearDrag'), angularDrag: read('angularDrag'), flow };
}

function withoutSubstance<Options extends FluidProperties<Dimension>>(options: Options) {
  const { density: _, linearDrag: __, angularDrag: ___, flow: ____, ...rest } = options;
  return rest;
}

function immerse(world: World, slot: number, fluid: Substance, up: Vec3, level: number): void {
  const { colliders } = world;
  const { table } = colliders;
  const seconds = 1 / world.configuration.tickRate;
  const [position, rotation] = [table.getVec(slot, BODY.position), table.getQuat(slot, BODY.rotation)];
  const toLocal = (vector: Vec3): Vec3 => Quat.rotate(Quat.conjugate(rotation), vector);
  const geometry = colliders.geometryAt(slot);
  const { volume, center, area } = displacementOf(geometry, toLocal(up), level - Vec3.dot(position, up));
  if (!(volume > 0)) return;
  const mass = table.getNumber(slot, BODY.mass);
  const gravity = Vec3.scale(gravityOf(world, slot), table.getNumber(slot, BODY.gravityScale));
  const displaced = fluid.density * volume;
  const lift = Vec3.scale(gravity, -displaced);
  // Sinking adds lift, as a spring would. Looking one tick ahead, that acts as a drag does.
  const springing = (seconds * fluid.density * Vec3.length(gravity) * area) / mass;

  const drift = Vec3.sub(table.getVec(slot, BODY.linearVelocity), fluid.flow);
  const reached = along(drift, along(gravity, lift, 1 / mass), seconds);
  const fading = (fluid.linearDrag * displaced) / mass;
  const lost = (rate: number): number => (-mass * rate) / (1 + rate * seconds);
  const force = along(
    along(lift, without(reached, up), lost(fading)),
    up,
    Vec3.dot(reached, up) * lost(fading + springing),
  );

  const arm = Vec3.sub(Vec3.add(position, Quat.rotate(rotation, center)), worldCenterOf(colliders, slot));
  const spin = toLocal(table.getVec(slot, BODY.angularVelocity));
  const tensor = inertiaOf(geometry.moments);
  const momentum = Vec3.create(
    ...[0, 3, 6].map((at) => mass * Vec3.dot(Vec3.create(...tensor.slice(at, at + 3)), spin)),
  );
  const slowing = (fluid.angularDrag * displaced) / mass + 4 * springing;
  const torque = along(Vec3.cross(arm, lift), Quat.rotate(rotation, momentum), -slowing);
  addSteadyLoad(colliders, slot, force, Vec3.scale(torque, 1 / (1 + slowing * seconds)));
}

/** The fluid volumes. Each is a trigger, with a record here. */
export class FluidStore implements Extension {
  readonly states: SavedMap<ColliderId, FluidState>;
  readonly #world: World;

  constructor(world: World) {
    this.#world = world;
    this.states = new SavedMap(world.cache, 'fluids');
  }

  deactivated(slot: number): void {
    this.#wake(this.states.get(this.#world.colliders.idAt(slot))?.wet ?? []);
  }

  destroyed(slot: number): void {
    this.states.delete(this.#world.colliders.idAt(slot));
  }

  beforeSolver(): void {
    const world = this.#world;
    const { colliders } = world;
    // A body that is in two fluids at once, as where a river's parts overlap, floats in the first.
    const immersed = this.states.ids.length > 0 ? new Set<number>() : undefined;
    for (const id of this.states.ids) {
      const { slot, space } = colliders.find(id) ?? {};
      if (!space || !world.runs(space) || !colliders.is(slot!, ACTIVE)) continue;
      const state = this.states.get(id)!;
      const up = unit(Vec3.scale(gravityOf(world, slot!), -1));
      const level = up ? this.#topOf(slot!, up) : NO_SURFACE;
      const slots = colliders
        .touching(slot!)
        .filter(
          (other) =>
            colliders.hasBody(other) && colliders.is(other, DYNAMIC) && colliders.spaceAt(other) === space,
        );
      const wet = slots.map((other) => colliders.idAt(other));
      if (level !== state.level) this.#wake([...state.wet, ...wet]);
      else if (String(wet) !== String(state.wet)) {
        const [before, now] = [new Set(state.wet), new Set(wet)];
        this.#wake([
          ...wet.filter((body) => !before.has(body)),
          ...state.wet.filter((body) => !now.has(body)),
        ]);
      }
      if (level !== state.level || String(wet) !== String(state.wet))
        this.states.set(id, { ...state, level, wet });
      for (const other of slots) {
        if (immersed!.has(other) || !(colliders.table.getInt(other, BODY.status) & AWAKE)) continue;
        immersed!.add(other);
        immerse(world, other, state.substance, up ?? { x: 1, y: 0, z: 0 }, level);
      }
    }
  }

  planRestore(blocks: SavedBlocks): () => void {
    const operation = 'fluid';
    return this.states.planRestore(blocks, ({ substance, level, wet }) => ({
      substance: parseSubstance(operation, space3D as Space, substance, WATER),
      level: parseScalar(operation, 'level', level, -MAX_LOAD, MAX_LOAD),
      wet: requireArray(operation, 'wet', wet).map(
        (id) => requireInteger(operation, 'wet', id, 1) as ColliderId,
      ),
    }));
  }

  get commands(): Commands {
    const world = this.#world;
    return {
      createFluid: (args: FluidOptions<Dimension> & { readonly dimension: Dimension }) => {
        const operation = 'createFluid';
        const keys = ['dimension', ...PROPERTIES, ...COLLIDER_OPTIONS.filter((name) => name !== 'isTrigger')];
        requireOptions(operation, args, keys as 'shape'[]);
        const substance = parseSubstance(operation, parseSpace(operation, args.dimension), args, WATER);
        const id = addCollider(
          world,
          operation,
          { ...withoutSubstance(args), isTrigger: true } as CreateArgs,
          false,
          substance,
        );
        this.states.set(id, { substance, level: 0, wet: [] });
        return id;
      },
      configureFluid: (args: Target & FluidProperties<Dimension>) => {
        const slot = slotFor(world, 'configure', args, [...PROPERTIES, ...COLLIDER_OPTIONS]);
        const state = this.states.get(args.id);
        if (!state) throw invalidArgument('configure', `collider ${args.id} is not a fluid.`);
        const substance = parseSubstance('configure', world.colliders.spaceAt(slot), args, state.substance);
        world.core.run('configure', withoutSubstance(args));
        this.states.set(args.id, { ...state, substance });
        this.#wake(state.wet);
      },
    };
  }

  #topOf(slot: number, up: Vec3): number {
    const { colliders } = this.#world;
    const { centre, half } = colliders.geometryAt(slot).bounds;
    const [x, y, z] = axesOf(colliders.table.getQuat(slot, BODY.rotation)).map((axis) => Vec3.dot(axis, up));
    const extent = Math.abs(x!) * half.x + Math.abs(y!) * half.y + Math.abs(z!) * half.z;
    const middle =
      Vec3.dot(colliders.table.getVec(slot, BODY.position), up) + Vec3.dot(Vec3.create(x, y, z), centre);
    return Fixed64.snap(middle + extent);
  }

  #wake(ids: readonly ColliderId[]): void {
    const { colliders, kernel } = this.#world;
    for (const entry of ids.map((id) => colliders.find(id))) if (entry) kernel.calls.wake(entry.slot);
  }
}
