import { Vec3 } from '@orrery/maths';
import { invalidArgument, requireChoice, requireOptions, type SavedBlocks } from '@orrery/runtime/engine';
import { without } from '../bodies/dynamics.js';
import { addCollider, type CreateArgs, slotFor, type Target } from '../bodies/life-commands.js';
import { ORIGIN, writePose } from '../bodies/poses.js';
import { COLLIDER_PROPERTIES } from '../bodies/properties.js';
import type { ColliderId } from '../bodies/store.js';
import type { Ground, Grounding } from '../grounding/grounding.js';
import { Surroundings } from '../grounding/surroundings.js';
import { BODY } from '../kernel-records.js';
import { UNIT_SCALE } from '../shapes/scaler.js';
import { type Dimension, parseScalar, snapVector } from '../space.js';
import { ACTIVE, KINEMATIC, MAX_LOAD, ONE_WAY } from '../state/codes.js';
import { SavedMap } from '../state/saved-map.js';
import type { Commands, Extension, World } from '../world/world.js';
import { type Impacts, knock, takeImpacts } from './impacts.js';
import { advance, type Footing, takeFooting } from './motion.js';
import { type CharacterOptions, type CharacterProperties, parseTraits, TRAIT_NAMES } from './options.js';
import { ADRIFT, type CharacterState, parseState } from './state.js';
import { Walker } from './walker.js';

export const CHARACTER_OPTIONS: readonly (keyof CharacterOptions)[] = [
  'key',
  'position',
  'shape',
  'radius',
  'height',
  ...TRAIT_NAMES,
  ...COLLIDER_PROPERTIES,
];

export const CHARACTER_SHAPES: readonly string[] = ['capsule', 'box', 'cuboid'];

/** Splits options into a character's own and its collider's. */
function split<Options extends CharacterProperties>(
  options: Options,
): [CharacterProperties, Omit<Options, keyof CharacterProperties>] {
  const { maxSlope, stepHeight, snapDistance, pushForce, mass, gravityScale, traction, crushForce, ...rest } =
    options;
  return [{ maxSlope, stepHeight, snapDistance, pushForce, mass, gravityScale, traction, crushForce }, rest];
}

/** The character controllers. Each is a kinematic capsule or box with a record here. */
export class CharacterStore implements Extension {
  readonly #grounding: Grounding;
  readonly #world: World;
  readonly #states: SavedMap<ColliderId, CharacterState>;
  /** From before the solver until after it. */
  readonly #footings = new Map<
    ColliderId,
    { walker: Walker; impacts: Impacts; footing: Footing | undefined }
  >();

  constructor(world: World, grounding: Grounding) {
    grounding.controllers = this;
    this.#grounding = grounding;
    this.#world = world;
    this.#states = new SavedMap(world.cache, 'characters');
  }

  has(id: ColliderId): boolean {
    return this.#states.get(id) !== undefined;
  }

  walks(id: ColliderId): boolean {
    return this.has(id);
  }

  /** A teleport leaves it at rest, in the air. */
  stateAt(slot: number): CharacterState {
    const { colliders } = this.#world;
    const state = this.#states.get(colliders.idAt(slot))!;
    const position = colliders.table.getVec(slot, BODY.position);
    if (Vec3.equals(position, state.position)) return state;
    return { ...state, position, ...ADRIFT };
  }

  groundOf(slot: number): Ground | undefined {
    const { colliders } = this.#world;
    const { ground } = this.stateAt(slot);
    const support = colliders.find(ground?.collider);
    return support && colliders.is(support.slot, ACTIVE) ? ground : undefined;
  }

  /** Ends its jump or fall, if the collider is a character. */
  deactivated(slot: number): void {
    const id = this.#world.colliders.idAt(slot);
    if (this.has(id)) this.#states.set(id, { ...this.stateAt(slot), ...ADRIFT });
  }

  beforeSolver(): void {
    const world = this.#world;
    const { ids } = this.#states;
    const fastest = ids.length > 0 ? world.kernel.calls.fastestSpeed() : 0;
    for (let at = 0; at < ids.length; at++) {
      const id = ids[at]!;
      const slot = world.colliders.find(id)?.slot;
      if (slot === undefined) this.#states.delete(id);
      else if (this.#isWalking(slot)) {
        const former = this.stateAt(slot);
        const walker = new Walker(world, slot, former.traits);
        this.#states.set(id, former);
        const impacts = takeImpacts(world, slot, walker, former, fastest, this.#isHeld(id, walker));
        const { state } = impacts;
        const gravity = Vec3.scale(walker.around.gravity, state.traits.gravityScale);
        this.#footings.set(id, { walker, impacts, footing: takeFooting(world, slot, state, gravity) });
      }
    }
  }

  afterSolver(): void {
    if (this.#footings.size === 0) return;
    const footings = [...this.#footings];
    this.#footings.clear();
    for (const [id, { walker, impacts, footing }] of footings) {
      const { slot } = this.#world.colliders.find(id)!;
      const imposed = this.#grounding.imposedOn(id);
      this.#states.set(id, advance(this.#world, slot, walker, impacts, footing, imposed));
    }
  }

  planRestore(blocks: SavedBlocks): () => void {
    const load = this.#states.planRestore(blocks, parseState);
    return () => {
      this.#footings.clear();
      load();
    };
  }

  get commands(): Commands {
    const world = this.#world;
    const { colliders } = world;
    const edit = (
      operation: string,
      args: Target,
      keys: readonly string[],
      change: (state: CharacterState, slot: number) => Partial<CharacterState>,
    ): void => {
      const slot = slotFor(world, operation, args, keys);
      const id = colliders.idAt(slot);
      if (!this.has(id)) throw invalidArgument(operation, `collider ${id} is not a character.`);
      const state = this.stateAt(slot);
      this.#states.set(id, { ...state, ...change(state, slot) });
    };
    return {
      createCharacter: (args: CharacterOptions<Dimension> & { readonly dimension: Dimension }) => {
        const operation = 'createCharacter';
        requireOptions(operation, args, ['dimension', ...CHARACTER_OPTIONS]);
        const [own, { shape: form = 'capsule', radius = 0.4, height = 1.8, ...body }] = split(args);
        const traits = parseTraits(operation, own);
        const width = 2 * parseScalar(operation, 'radius', radius, 0);
        const box =
          args.dimension === '2d'
            ? { type: 'box', size: { x: width, y: height } }
            : { type: 'cuboid', size: { x: width, y: height, z: width } };
        const isBox = requireChoice(operation, 'shape', form, ['capsule', 'box']) === 'box';
        const shape = isBox ? box : { type: 'capsule', radius, height };
        const capsule = { ...body, shape, motionType: 'kinematic', continuousCollision: 'discrete' };
        // Saves hold identities, so these follow from the traits that characters have always had.
        const { traction: _, crushForce: __, ...lasting } = traits;
        const id = addCollider(world, operation, capsule as CreateArgs, true, lasting);
        const position = colliders.table.getVec(colliders.find(id)!.slot, BODY.position);
        this.#states.set(id, { traits, position, walk: ORIGIN, ...ADRIFT });
        this.#grounding.watch(id);
        return id;
      },
      configureCharacter: (args: Target & CharacterProperties) =>
        edit('configure', args, [...TRAIT_NAMES, ...COLLIDER_PROPERTIES], (state) => {
          const [own, properties] = split(args);
          const traits = parseTraits('configure', own, state.traits);
          world.core.run('configure', properties);
          return { traits };
        }),
      setWalkVelocity: (args: Target & { readonly velocity: unknown }) =>
        edit('setWalkVelocity', args, ['velocity'], (_, slot) => ({
          walk: colliders.spaceAt(slot).parseVector('setWalkVelocity', 'velocity', args.velocity),
        })),
      pushCharacter: (args: Target & { readonly impulse: unknown }) =>
        edit('applyImpulse', args, ['impulse'], (state, slot) => {
          const impulse = colliders
            .spaceAt(slot)
            .parseVector('applyImpulse', 'impulse', args.impulse, MAX_LOAD);
          const walker = new Walker(world, slot, state.traits);
          const up = this.#isHeld(args.id, walker) ? ORIGIN : walker.up;
          return state.traits.mass > 0 ? knock(state, Vec3.scale(impulse, 1 / state.traits.mass), up) : {};
        }),
      dropCharacter: (args: Target) =>
        edit('dropThrough', args, [], (state, slot) => {
          const ground = colliders.find(state.ground?.collider);
          if (!ground || !colliders.is(ground.slot, ONE_WAY) || !this.#isWalking(slot)) return {};
          const position = snapVector(new Walker(world, slot, state.traits).drop(state.position));
          writePose(colliders, slot, position);
          colliders.place(slot);
          return { position, ground: undefined };
        }),
      jump: (args: Target & { readonly speed: number }) =>
        edit('jump', args, ['speed'], ({ flight, ground }, slot) => {
          const { up } = new Surroundings(world, slot);
          const leap = Vec3.scale(up, parseScalar('jump', 'speed', args.speed, 0, 1000));
          return {
            flight: snapVector(Vec3.add(ground ? flight : without(flight, up), leap)),
            ground: undefined,
          };
        }),
    };
  }

  #isHeld(id: ColliderId, walker: Walker): boolean {
    return !walker.hasWeight || Boolean(this.#grounding.imposedOn(id));
  }

  /** False while it is deactivated, or the host has made it something else, such as a dynamic body. */
  #isWalking(slot: number): boolean {
    const { colliders } = this.#world;
    const { shape, space } = colliders.definitionAt(slot);
    const isRunning = this.#world.runs(space) && colliders.is(slot, ACTIVE);
    const isPlain =
      colliders.is(slot, KINEMATIC) && Vec3.equals(colliders.geometryAt(slot).scale, UNIT_SCALE);
    return isRunning && isPlain && CHARACTER_SHAPES.includes(shape.type);
  }
}
