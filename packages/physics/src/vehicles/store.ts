import { Quat } from '@orrery/maths';
import {
  badCheckpoint,
  invalidArgument,
  requireArray,
  requireInteger,
  requireOptions,
  type SavedBlocks,
} from '@orrery/runtime/engine';
import { addCollider, BODY_OPTIONS, type CreateArgs, slotFor, type Target } from '../bodies/life-commands.js';
import type { BodyDescription } from '../bodies/options.js';
import { massFor } from '../bodies/properties.js';
import type { ColliderId } from '../bodies/store.js';
import type { Outline } from '../diagnostics/draw.js';
import { parseScale, parseShape } from '../shapes/definition.js';
import { UNIT_SCALE } from '../shapes/scaler.js';
import { type Dimension, parseScalar, parseSpace, type Space, space3D } from '../space.js';
import { ACTIVE, DYNAMIC, MAX_LOAD } from '../state/codes.js';
import { SavedMap } from '../state/saved-map.js';
import type { Commands, Extension, World } from '../world/world.js';
import { type Build, drive, type Motion, type WheelMotion, wheelPoseOf } from './drive.js';
import {
  CONTROL_NAMES,
  cornerWheels,
  parseControls,
  parseTuning,
  parseWheels,
  RELEASED,
  TUNING_NAMES,
  type VehicleControls,
  type VehicleProperties,
  type WheelOptions,
} from './options.js';

/** A body's options too. By default it is a 1,200 kg box, 4 m long, with a low centre of mass. */
export interface VehicleOptions<D extends Dimension = '3d'>
  extends VehicleProperties,
    Partial<BodyDescription<D>> {
  /** Default: four under the corners of its shape, or two in 2D. */
  readonly wheels?: readonly WheelOptions<D>[] | undefined;
}

const OWN_OPTIONS: readonly string[] = [...TUNING_NAMES, 'wheels'];
const ON_ITS_SIDE = { x: 0, y: 0, z: Math.SQRT1_2, w: Math.SQRT1_2 };

function pick(options: object, isOwn: boolean): object {
  const isWanted = ([name, value]: [string, unknown]) =>
    OWN_OPTIONS.includes(name) === isOwn && value !== undefined;
  return Object.fromEntries(Object.entries(options).filter(isWanted));
}

function parseWheelMotion(wheel: WheelMotion): WheelMotion {
  const read = (name: keyof WheelMotion): number =>
    parseScalar('wheel', name, wheel?.[name], -MAX_LOAD, MAX_LOAD);
  const ground = requireInteger('wheel', 'ground', wheel?.ground, 0) as ColliderId;
  return {
    extension: read('extension'),
    angle: read('angle'),
    spin: read('spin'),
    load: read('load'),
    slip: read('slip'),
    ground,
  };
}

/** The ray-cast vehicles. Each is an ordinary body, with two records here. */
export class VehicleStore implements Extension {
  readonly builds: SavedMap<ColliderId, Build>;
  readonly motions: SavedMap<ColliderId, Motion>;
  readonly #world: World;

  constructor(world: World) {
    this.#world = world;
    this.builds = new SavedMap(world.cache, 'vehicles');
    this.motions = new SavedMap(world.cache, 'vehicle-wheels');
  }

  destroyed(slot: number): void {
    for (const records of [this.builds, this.motions]) records.delete(this.#world.colliders.idAt(slot));
  }

  outlinesOf(slot: number): Outline[] {
    const { colliders } = this.#world;
    const [id, space] = [colliders.idAt(slot), colliders.spaceAt(slot)];
    const build = this.builds.get(id);
    return (build?.wheels ?? []).map(({ radius }, i) => {
      const { position, rotation } = wheelPoseOf(space, build!, this.motions.get(id)!, i);
      if (space.isPlanar) return { shape: { type: 'circle', radius }, position, rotation };
      const shape = { type: 'cylinder', radius, height: 0.6 * radius } as const;
      return { shape, position, rotation: Quat.mul(rotation, ON_ITS_SIDE) };
    });
  }

  beforeSolver(): void {
    const world = this.#world;
    const { colliders } = world;
    for (const id of this.builds.ids) {
      const { slot, space } = colliders.find(id) ?? {};
      if (!space || !world.runs(space) || !colliders.is(slot!, ACTIVE) || !colliders.is(slot!, DYNAMIC))
        continue;
      const motion = this.motions.get(id)!;
      const wheels = drive(world, slot!, this.builds.get(id)!, motion);
      if (wheels !== motion.wheels) this.motions.set(id, { ...motion, wheels });
    }
  }

  planRestore(blocks: SavedBlocks): () => void {
    const operation = 'vehicle';
    const [builds, motions] = ['vehicles', 'vehicle-wheels'].map((key) => blocks.get(key)?.header ?? []);
    const loadBuilds = this.builds.planRestore(blocks, ({ tuning, wheels }) => ({
      tuning: parseTuning(operation, requireOptions(operation, tuning, TUNING_NAMES), 0),
      wheels: parseWheels(operation, space3D as Space, wheels),
    }));
    const loadMotions = this.motions.planRestore(blocks, ({ controls, wheels }) => ({
      controls: parseControls(operation, requireOptions(operation, controls, CONTROL_NAMES), RELEASED),
      wheels: (requireArray(operation, 'wheels', wheels) as WheelMotion[]).map(parseWheelMotion),
    }));
    const formOf = (rows: unknown): string =>
      String((rows as [number, Build][]).map(([id, { wheels }]) => [id, wheels.length]));
    if (formOf(builds) !== formOf(motions)) throw badCheckpoint('its vehicles disagree with their wheels');
    return () => {
      loadBuilds();
      loadMotions();
    };
  }

  get commands(): Commands {
    const world = this.#world;
    const vehicleFor = (operation: string, args: Target, keys: readonly string[]): number => {
      const slot = slotFor(world, operation, args, keys);
      if (!this.builds.get(args.id))
        throw invalidArgument(operation, `collider ${args.id} is not a vehicle.`);
      return slot;
    };
    return {
      createVehicle: (args: VehicleOptions<Dimension> & { readonly dimension: Dimension }) =>
        this.#create(args),
      configureVehicle: (args: Target & VehicleProperties) => {
        vehicleFor('configure', args, [...TUNING_NAMES, ...BODY_OPTIONS]);
        const build = this.builds.get(args.id)!;
        const tuning = parseTuning('configure', args, 0, build.tuning);
        world.core.run('configure', pick(args, false));
        this.builds.set(args.id, { ...build, tuning });
      },
      setControls: (args: Target & VehicleControls) => {
        const slot = vehicleFor('setControls', args, CONTROL_NAMES);
        const motion = this.motions.get(args.id)!;
        const controls = parseControls('setControls', args, motion.controls);
        if (CONTROL_NAMES.every((name) => controls[name] === motion.controls[name])) return;
        this.motions.set(args.id, { ...motion, controls });
        world.kernel.calls.wake(slot);
      },
    };
  }

  #create(args: VehicleOptions<Dimension> & { readonly dimension: Dimension }): ColliderId {
    const operation = 'createVehicle';
    requireOptions(operation, args, ['dimension', ...OWN_OPTIONS, ...BODY_OPTIONS] as 'shape'[]);
    const space = parseSpace(operation, args.dimension);
    const box = space.isPlanar
      ? { type: 'box', size: { x: 4, y: 0.6 } }
      : { type: 'cuboid', size: { x: 1.8, y: 0.6, z: 4 } };
    const { shape = box, density } = args;
    const scale = args.scale === undefined ? UNIT_SCALE : parseScale(operation, space, args.scale);
    const geometry = this.#world.colliders.prepareGeometry(
      operation,
      parseShape(operation, space, shape),
      scale,
    );
    const { centre, half } = geometry.bounds;
    const mass =
      density === undefined
        ? parseScalar(operation, 'mass', args.mass ?? 1200, 0, MAX_LOAD)
        : massFor(operation, parseScalar(operation, 'density', density, 0, MAX_LOAD), geometry);
    const build = {
      tuning: parseTuning(operation, args, mass),
      wheels: parseWheels(operation, space, args.wheels ?? cornerWheels(space, centre, half)),
    };
    // A car's engine and axles hang low, and it would roll over in every bend if its mass lay evenly.
    const centerOfMassOffset = space.toVector(0, -0.8 * half.y, space.isPlanar ? -0.8 * half.z : 0);
    const body = { shape, centerOfMassOffset, ...(density === undefined && { mass }), ...pick(args, false) };
    const id = addCollider(this.#world, operation, body as CreateArgs, true, build);
    const hanging = {
      extension: build.tuning.suspensionTravel,
      angle: 0,
      spin: 0,
      load: 0,
      slip: 0,
      ground: 0,
    } as const;
    this.builds.set(id, build);
    this.motions.set(id, { controls: RELEASED, wheels: build.wheels.map(() => hanging) });
    return id;
  }
}
