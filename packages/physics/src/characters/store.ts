import { Vec3 } from '@orrery/maths';
import { invalidArgument, requireOptions, type SavedBlocks } from '@orrery/runtime/engine';
import { without } from '../bodies/dynamics.js';
import { addCollider, type CreateArgs, slotFor, type Target } from '../bodies/life-commands.js';
import { ORIGIN } from '../bodies/poses.js';
import { COLLIDER_PROPERTIES } from '../bodies/properties.js';
import type { ColliderId } from '../bodies/store.js';
import { type Ground, type Grounding, parseGround } from '../grounding/grounding.js';
import { Surroundings } from '../grounding/surroundings.js';
import { BODY } from '../kernel-records.js';
import { UNIT_SCALE } from '../shapes/scaler.js';
import { type Dimension, parseScalar, type Space, snapVector, space3D } from '../space.js';
import { ACTIVE, KINEMATIC } from '../state/codes.js';
import { SavedMap } from '../state/saved-map.js';
import type { Commands, Extension, World } from '../world/world.js';
import { advance, type CharacterState, type Footing, takeFooting } from './motion.js';
import { type CharacterOptions, type CharacterProperties, parseTraits, TRAIT_NAMES } from './options.js';
import type { Capsule } from './walker.js';

export const CHARACTER_OPTIONS: readonly (keyof CharacterOptions)[] = [
  'key',
  'position',
  'radius',
  'height',
  ...TRAIT_NAMES,
  ...COLLIDER_PROPERTIES,
];

const ADRIFT = { flight: ORIGIN, velocity: ORIGIN, ground: undefined };

function parseState(state: CharacterState): CharacterState {
  const operation = 'character';
  const vector = (name: 'walk' | 'flight' | 'velocity' | 'position'): Vec3 =>
    space3D.parseVector(operation, name, state[name]);
  return {
    traits: parseTraits(operation, requireOptions(operation, state.traits, TRAIT_NAMES)),
    walk: vector('walk'),
    flight: vector('flight'),
    velocity: vector('velocity'),
    position: vector('position'),
    ground: state.ground && parseGround(operation, space3D as Space, state.ground),
  };
}

/** Splits options into a character's own and its collider's. */
function split<Options extends CharacterProperties>(
  options: Options,
): [CharacterProperties, Omit<Options, keyof CharacterProperties>] {
  const { maxSlope, stepHeight, snapDistance, pushForce, mass, gravityScale, ...rest } = options;
  return [{ maxSlope, stepHeight, snapDistance, pushForce, mass, gravityScale }, rest];
}

/** The character controllers. Each is a kinematic capsule with a record here. */
export class CharacterStore implements Extension {
  readonly #grounding: Grounding;
  readonly #world: World;
  readonly #states: SavedMap<ColliderId, CharacterState>;
  /** From before the solver until after it. */
  readonly #footings = new Map<ColliderId, Footing | undefined>();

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
    const { ids } = this.#states;
    for (let at = 0; at < ids.length; at++) {
      const id = ids[at]!;
      const slot = this.#world.colliders.find(id)?.slot;
      if (slot === undefined) this.#states.delete(id);
      else if (this.#capsuleAt(slot)) {
        const state = this.stateAt(slot);
        const gravity = Vec3.scale(new Surroundings(this.#world, slot).gravity, state.traits.gravityScale);
        this.#states.set(id, state);
        this.#footings.set(id, takeFooting(this.#world, slot, state, gravity));
      }
    }
  }

  afterSolver(): void {
    if (this.#footings.size === 0) return;
    const footings = [...this.#footings];
    this.#footings.clear();
    for (const [id, footing] of footings) {
      const { slot } = this.#world.colliders.find(id)!;
      this.#states.set(
        id,
        advance(
          this.#world,
          slot,
          this.#capsuleAt(slot)!,
          this.#states.get(id)!,
          footing,
          this.#grounding.imposedOn(id),
        ),
      );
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
        const [own, { radius = 0.4, height = 1.8, ...body }] = split(args);
        const traits = parseTraits(operation, own);
        const shape = { type: 'capsule', radius, height };
        const capsule = { ...body, shape, motionType: 'kinematic', continuousCollision: 'discrete' };
        const id = addCollider(world, operation, capsule as CreateArgs, true, traits);
        const position = colliders.table.getVec(colliders.find(id)!.slot, BODY.position);
        this.#states.set(id, { traits, position, walk: ORIGIN, flight: ORIGIN, velocity: ORIGIN });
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

  /** Undefined while it is deactivated, or the host has made it something else, such as a dynamic body. */
  #capsuleAt(slot: number): Capsule | undefined {
    const { colliders } = this.#world;
    const { shape, space } = colliders.definitionAt(slot);
    const isRunning = this.#world.runs(space) && colliders.is(slot, ACTIVE);
    const isPlain =
      colliders.is(slot, KINEMATIC) && Vec3.equals(colliders.geometryAt(slot).scale, UNIT_SCALE);
    return isRunning && isPlain && shape.type === 'capsule' ? shape : undefined;
  }
}
