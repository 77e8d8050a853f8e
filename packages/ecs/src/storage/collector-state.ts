import type { BlockCache, BlockSlot } from '@orrery/runtime/engine';
import type { Entity } from '../entity.js';

/** The entities that a collector has seen, in the order it first saw them. */
export class CollectorState {
  /** Undefined for a transient collector, as is `block`. */
  readonly key: string | undefined;
  readonly block: BlockSlot | undefined;
  entities: Set<Entity> = new Set();

  constructor(key: string | undefined, cache: BlockCache) {
    this.key = key;
    if (key === undefined) return;
    this.block = cache.add(`collector:${key}`, () =>
      this.entities.size > 0 ? { fields: { entities: new Float64Array([...this.entities]) } } : undefined,
    );
  }

  collect(entity: Entity): void {
    const { size } = this.entities;
    if (this.entities.add(entity).size > size) this.block?.markChanged();
  }

  clear(): void {
    this.entities.clear();
    this.block?.markChanged();
  }
}
