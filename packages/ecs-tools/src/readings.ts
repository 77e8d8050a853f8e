import type { Context, Entity, Part } from '@orrery/ecs';
import { isOrreryError } from '@orrery/runtime';
import { type OperationTable, type Page, pageOf, pageShape, type Workspace } from '@orrery/toolkit';
import { entitiesOf } from './edits.js';

export interface EntityReading {
  listEntities(args: Page): {
    count: number;
    entities: { id: number; components: Record<string, unknown> }[];
  };
}

/** Relations give their targets. What is not plain data, such as a sprite, is left out. */
function componentsOf(context: Context, entity: Entity): Record<string, unknown> {
  const read = (part: Part): unknown => {
    try {
      return structuredClone(context.tryGet(entity, part));
    } catch (error) {
      const targets = isOrreryError(error) ? context.getTargets(entity, part as never) : [];
      return targets.length > 0 ? targets : undefined;
    }
  };
  const parts = Object.entries(context.registry as unknown as Record<string, Part>);
  return Object.fromEntries(
    parts.map(([name, part]) => [name, read(part)]).filter(([, value]) => value !== undefined),
  );
}

export const entityReading: OperationTable<EntityReading, Workspace> = {
  listEntities: {
    description: 'Lists entities with their components, a page at a time.',
    input: pageShape,
    run(page, { project }) {
      const context = entitiesOf(project, page);
      const ids = pageOf(context.createGroup().toArray(), page);
      return {
        count: context.entityCount,
        entities: ids.map((id) => ({ id, components: componentsOf(context, id) })),
      };
    },
  },
};
