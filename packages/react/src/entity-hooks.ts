import type { Context, Entity, GroupFilter, Part, PoseFields, ValueOf } from '@orrery/ecs';
import type { Quat, Vec2 } from '@orrery/maths';
import type { MemberKey } from '@orrery/runtime';
import type { ViewItem } from '@orrery/view';
import { useMemo } from 'react';
import { useRunner } from './runner.js';
import { useTracked, useWorldValue } from './world-hooks.js';

export interface EntitiesOptions<Position extends Vec2 = Vec2, Rotation extends Quat | number = Quat | number>
  extends GroupFilter,
    PoseFields<Position, Rotation> {
  /** A longer step in one tick is not smoothed. */
  readonly teleportDistance?: number | undefined;
  /** Needed only if the stack has several contexts. */
  readonly member?: MemberKey<Context> | undefined;
}

/** The entities that match a filter. It renders again only when one joins or leaves: key each by its `identity`. */
export function useEntities<Position extends Vec2, Rotation extends Quat | number>(
  options: EntitiesOptions<Position, Rotation> = {},
): readonly ViewItem<Entity>[] {
  const { position, rotation, teleportDistance, member, ...filter } = options;
  const group = useRunner('useEntities').find('useEntities', 'ecs', member).createGroup(filter);
  const source = useMemo(() => group.poseSource({ position, rotation }), [group, position, rotation]);
  return useTracked(source, { teleportDistance });
}

/**
 * A field's or a component's value, or undefined if the entity lacks it or is gone. It renders again only when that
 * changes. An item from `useEntities` never reads another entity that a rewind has given its id.
 */
export function useComponent<Token extends Part>(
  entity: Entity | ViewItem<Entity> | undefined,
  part: Token,
  member?: MemberKey<Context>,
): ValueOf<Token> | undefined {
  const context = useRunner('useComponent').find('useComponent', 'ecs', member);
  return useWorldValue(() => {
    if (typeof entity !== 'object') return entity && context.tryGet(entity, part);
    return context.identityOf(entity.id) === entity.identity ? context.tryGet(entity.id, part) : undefined;
  });
}
