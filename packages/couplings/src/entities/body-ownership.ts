import { type Context, type Definition, type Entity, type Field, nameOf, primaryKey } from '@orrery/ecs';
import type { Quat, Vec2, Vec3 } from '@orrery/maths';
import type { ColliderId, PhysicsContext } from '@orrery/physics';
import { defineSystem, type SystemDefinition } from '@orrery/runtime';
import { requireChoice, requireObject, requireOptions, wrongValue } from '@orrery/runtime/engine';
import { colliderOf } from '../bodies/space.js';

export type BodyField = Field<ColliderId, 'primary-key'>;

/** For a registry: the id of the body or collider that an entity owns. `tryGetEntityByKey` finds an id's owner. */
export function bodyField(): Definition<BodyField> {
  return primaryKey('f64') as Definition<Field> as Definition<BodyField>;
}

export interface BodyOwnershipOptions {
  /** Its name in the stack and in saves. Default `body-ownership`. */
  readonly key?: string | undefined;
  /** Ticks a second. Default: the stack's. */
  readonly tickRate?: number | undefined;
  /** Of any registry. */
  readonly ecs: Omit<Context, 'createEntity' | 'registry'>;
  readonly physics: PhysicsContext;
  readonly body: BodyField;
  /** Gets the body's position in each tick: a `'vec3'` field, or for 2D bodies a `'vec2'`. */
  readonly position?: Field<Vec3> | Field<Vec2> | undefined;
  /** Gets its rotation: a `'quat'` field, or for 2D bodies an `'f64'`. */
  readonly rotation?: Field<Quat> | Field<number> | undefined;
  /** What becomes of an entity whose body something else has destroyed. Default `'remove'`, the field alone. */
  readonly whenBodyIsGone?: 'remove' | 'destroy' | undefined;
}

function isSame(held: unknown, value: number | object): boolean {
  if (typeof value === 'number' || held === undefined) return held === value;
  for (const axis in value) if ((held as never)[axis] !== value[axis as never]) return false;
  return true;
}

/**
 * Ties bodies to entities: a body is destroyed at the moment that its entity dies, loses the field or gets another.
 * It listens to the context, so it takes the engines themselves. Put the system that it returns after the physics.
 *
 * A save from before the game had an ECS replaces the bodies and leaves the entities. Each entity then follows its
 * body as a handle does. If the save lacks that body, the field holds a negative number and the body counts as
 * destroyed, unless the game's `migrate` gives the entity another.
 */
export function createBodyOwnership(options: BodyOwnershipOptions): SystemDefinition {
  const operation = 'createBodyOwnership';
  requireOptions(operation, options, [
    'key',
    'tickRate',
    'ecs',
    'physics',
    'body',
    'position',
    'rotation',
    'whenBodyIsGone',
  ]);
  const { ecs, physics, body, position, rotation, whenBodyIsGone = 'remove' } = options;
  if (ecs?.info?.kind !== 'ecs') throw wrongValue(operation, 'ecs', 'a Context', ecs);
  if (physics?.info?.kind !== 'physics') throw wrongValue(operation, 'physics', 'a PhysicsContext', physics);
  requireChoice(operation, 'whenBodyIsGone', whenBodyIsGone, ['remove', 'destroy']);
  const owners = ecs.createGroup({ include: [requireObject(operation, 'body', body, 'a field')] });
  // Writing only what differs leaves the pages of sleeping bodies shared between checkpoints.
  const write = (entity: Entity, field: Field, value: number | object): void => {
    if (!isSame(ecs.tryGet(entity, field), value)) ecs.set(entity, field, value);
  };

  let isRelinking = false;

  /** The entities stay while the bodies become a save's, in which their ids may name others. Handles know which. */
  function planRelink(): () => void {
    const links = owners.toArray().map((entity) => {
      const id = ecs.get(entity, body);
      return { entity, id, collider: colliderOf(physics, id) };
    });
    return () => {
      const broken = links.filter(({ id, collider }) => !collider?.isAlive || collider.id !== id);
      isRelinking = true;
      try {
        // No body has a negative id, and keys stay unique while they change places.
        for (const { entity } of broken) ecs.set(entity, body, -entity as ColliderId);
        for (const { entity, collider } of broken) if (collider?.isAlive) ecs.set(entity, body, collider.id);
      } finally {
        isRelinking = false;
      }
    };
  }

  const system = defineSystem({
    key: options.key ?? 'body-ownership',
    version: 2,
    tickRate: options.tickRate,
    state: {},
    options: {
      whenBodyIsGone,
      body: nameOf(body),
      position: position && nameOf(position),
      rotation: rotation && nameOf(rotation),
    },
    migrate: () => ({}),
    planLoad: (newEngines) =>
      newEngines.includes(ecs) && !newEngines.includes(physics) ? planRelink() : undefined,
    tick() {
      for (const entity of owners) {
        const collider = colliderOf(physics, ecs.get(entity, body));
        if (collider) {
          if (position) write(entity, position, collider.position);
          if (rotation) write(entity, rotation, collider.rotation);
        } else if (whenBodyIsGone === 'destroy') ecs.destroyEntity(entity);
        else ecs.remove(entity, body);
      }
    },
  });
  const release = (id: ColliderId | undefined): void => {
    if (id === undefined || isRelinking) return;
    // A loop defers these events, so the body may have passed to another entity since.
    if (ecs.tryGetEntityByKey(body, id) === undefined) colliderOf(physics, id)?.destroy();
  };
  ecs.onRemoved(body, (_, id) => release(id));
  ecs.onValueChanged(body, ({ oldValue }) => release(oldValue));
  return system;
}
