import type { Block } from '@orrery/runtime';
import { badCheckpoint, incompatibleCheckpoint, show } from '@orrery/runtime/engine';
import { componentOf } from '../definitions/schema.js';
import type { World } from '../world.js';

/** A checkpoint's blocks by what they belong to. What has no block is empty. */
interface SortedBlocks {
  /** By page. */
  readonly entities: Map<number, Block>;
  /** By component, then by page. */
  readonly components: Map<number, Block>[];
  /** By relation, then by page. */
  readonly relations: Map<number, Block>[];
  readonly collectors: Map<string, Block>;
}

const KEY =
  /^(?:entities:(0|[1-9]\d{0,3})|(?:component:([^:]+)|relation:([^:]+)):(0|[1-9]\d{0,5})|collector:(.+))$/s;

function unknown(kind: string, name: string, remedy: string): Error {
  return incompatibleCheckpoint(
    `the checkpoint has the ${kind} ${show(name)}, which this context lacks or does not save. ${remedy}, or migrate the save.`,
  );
}

export function sortBlocks(world: World, blocks: readonly Block[]): SortedBlocks {
  const sorted: SortedBlocks = {
    entities: new Map(),
    components: world.stores.map(() => new Map()),
    relations: world.relations.map(() => new Map()),
    collectors: new Map(),
  };
  for (const block of blocks) {
    const [, entityPage, component, relation, page, collector] = KEY.exec(block.key) ?? [];
    if (entityPage !== undefined) {
      sorted.entities.set(Number(entityPage), block);
    } else if (component !== undefined) {
      const schema = world.registry.byName.get(component);
      if (!schema || schema.is === 'relation' || componentOf(schema).isTransient) {
        throw unknown('component', component, 'Add it to the registry');
      }
      sorted.components[componentOf(schema).index]!.set(Number(page), block);
    } else if (relation !== undefined) {
      const schema = world.registry.byName.get(relation);
      if (schema?.is !== 'relation') throw unknown('relation', relation, 'Add it to the registry');
      sorted.relations[schema.index]!.set(Number(page), block);
    } else if (collector !== undefined) {
      if (!world.collectors.has(collector))
        throw unknown('collector', collector, 'Create it before restoring');
      sorted.collectors.set(collector, block);
    } else {
      throw badCheckpoint(`no context has a block ${show(block.key)}`);
    }
  }
  return sorted;
}
