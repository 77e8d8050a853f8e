import {
  type Component,
  type Context,
  component,
  type Definition,
  type Entity,
  type Field,
  nameOf,
  reactiveField,
} from '@orrery/ecs';
import {
  type CreatureCondition,
  defineExposure,
  type Exposure,
  type ExposureOptions,
} from '@orrery/fire-host';
import type { Vec2, Vec3 } from '@orrery/maths';
import { requireObject } from '@orrery/runtime/engine';
import { type CouplingOptions, parseCoupling } from '../coupling.js';
import { describeTransform, type GridTransform, requireTransform } from '../grid-transform.js';
import { withCommandsOf } from './services.js';

export type ExposureComponent = Component<{
  readonly [Name in keyof CreatureCondition]: Field<CreatureCondition[Name], 'reactive'>;
}>;

/** For a registry: makes an entity suffer from smoke and heat, and holds its condition. */
export function exposureComponent(): Definition<ExposureComponent> {
  return component({
    breathing: reactiveField('string', { default: 'clear' }),
    burns: reactiveField('string', { default: 'none' }),
    isContaminated: reactiveField('bool'),
    isDead: reactiveField('bool'),
    workSpeed: reactiveField('f64', { default: 1 }),
    moveSpeed: reactiveField('f64', { default: 1 }),
  }) as Definition<ExposureComponent>;
}

export interface EntityExposureOptions
  extends CouplingOptions<'ecs' | 'fire'>,
    Pick<ExposureOptions, 'severity' | 'limits' | 'onError'> {
  /** Of the fire's grid. */
  readonly transform: GridTransform;
  readonly exposure: ExposureComponent;
  /** In metres: a `'vec3'` field, or a `'vec2'` for the 2D plane. */
  readonly position: Field<Vec3> | Field<Vec2>;
}

/**
 * The exposure service, for the entities that have both parts. A creature's id is its entity. It forgets the doses
 * of entities that are gone.
 */
export function defineEntityExposure(options: EntityExposureOptions): Exposure {
  const operation = 'defineEntityExposure';
  const { member, members } = parseCoupling(
    operation,
    options,
    ['ecs', 'fire'],
    ['transform', 'exposure', 'position', 'severity', 'limits', 'onError'],
  );
  const ecsMember = member<Context>('ecs');
  const transform = requireTransform(operation, 'transform', options.transform);
  const exposure = requireObject(operation, 'exposure', options.exposure, 'a component');
  const position: Field<Vec2 | Vec3> = requireObject(operation, 'position', options.position, 'a field');
  const { key, tickRate, severity, limits, onError } = options;

  const service: Exposure = defineExposure({
    key,
    tickRate,
    severity,
    limits,
    onError,
    member: member('fire').name,
    creatures(stack) {
      const ecs = stack.get(ecsMember);
      for (const id of stack.stateOf(service).creatures.keys()) {
        if (!ecs.has(id as Entity, exposure)) service.heal(withCommandsOf(stack, [service]), id);
      }
      return ecs
        .createGroup({ include: [exposure, position] })
        .toArray()
        .map((id) => {
          const point = ecs.get(id, position);
          return { id, position: 'z' in point ? transform.cellAt(point) : transform.cellAt2D(point) };
        });
    },
    onConditionChanged(id, condition, stack) {
      const ecs = stack.get(ecsMember);
      if (ecs.has(id as Entity, exposure)) ecs.set(id as Entity, exposure, condition);
    },
  });
  const compared = {
    ...service.options,
    members,
    transform: describeTransform(transform),
    exposure: nameOf(exposure),
    position: nameOf(position),
  };
  return Object.freeze({ ...service, options: compared });
}
