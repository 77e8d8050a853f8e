import type { Context, Entity, Part } from '@orrery/ecs';
import { choose, findMember, idOf, type OperationTable, type Shape, type World } from '@orrery/toolkit';
import { type MemberTarget, member, name, passedOn, type Reference, reference } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';

interface EntityTarget extends MemberTarget {
  readonly entity: Reference;
}

export interface EntityEdits {
  addEntity(args: MemberTarget & { components?: Readonly<Record<string, unknown>> }): { id: number };
  removeEntity(args: EntityTarget): void;
  setComponent(args: EntityTarget & { component: string; value: unknown }): void;
  removeComponent(args: EntityTarget & { component: string }): void;
}

export const entitiesOf = (world: World, target: MemberTarget): Context =>
  findMember<Context>(world, 'ecs', target.member).simulation;

const entityTarget = (): Shape<EntityTarget> => ({ member: member(), entity: reference() });
const partOf = ({ registry }: Context, component: string): Part =>
  choose(registry as unknown as Record<string, Part>, component, 'component');

export const entityEdits: OperationTable<EntityEdits, World> = {
  addEntity: {
    description: 'Creates an entity.',
    input: () => ({ member: member(), components: z.optional(passedOn('Values by component.')) }),
    run: (args, world) => ({ id: entitiesOf(world, args).createEntity(args.components) }),
  },
  removeEntity: {
    description: 'Destroys an entity.',
    input: entityTarget,
    run: (args, world) => entitiesOf(world, args).destroyEntity(idOf<Entity>(world, args.entity)),
  },
  setComponent: {
    description: "Sets an entity's component, and adds it if it is missing.",
    input: () => ({ ...entityTarget(), component: name(), value: z.unknown() }),
    run(args, world) {
      const context = entitiesOf(world, args);
      context.set(idOf<Entity>(world, args.entity), partOf(context, args.component), args.value as never);
    },
  },
  removeComponent: {
    description: 'Takes a component from an entity.',
    input: () => ({ ...entityTarget(), component: name() }),
    run(args, world) {
      const context = entitiesOf(world, args);
      context.remove(idOf<Entity>(world, args.entity), partOf(context, args.component));
    },
  },
};
