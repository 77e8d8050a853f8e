import type { BlockCache, BlockSlot } from '@orrery/runtime/engine';
import type { RelationSchema } from '../definitions/schema.js';
import { mixText } from '../values/mix.js';
import { type PairList, Pairs } from './pairs.js';
import { Presence } from './presence.js';

/** One relation in one context. */
export class RelationStore {
  readonly schema: RelationSchema;
  /** The slots that have a target. */
  readonly presence: Presence;
  /** A hash of its name, for fingerprints. */
  readonly seed: number;
  readonly pairs: Pairs = new Pairs();
  readonly block: BlockSlot;
  /** The lists that this store has saved or checked, which a restore need not check again. */
  readonly checkedLists: WeakSet<object> = new WeakSet();

  constructor(schema: RelationSchema, cache: BlockCache) {
    this.schema = schema;
    this.seed = mixText(0, schema.name);
    this.presence = new Presence(schema.name);
    this.block = cache.add(`relation:${schema.name}`, () => {
      if (this.pairs.size === 0) return undefined;
      const fields = this.pairs.save();
      this.checkedLists.add(fields);
      return { fields };
    });
  }

  /** The pair must be absent. */
  link(source: number, target: number): void {
    this.pairs.add(source, target);
    if (!this.presence.slots.has(source)) this.presence.slots.add(source);
    this.block.markChanged();
  }

  /** The pair must be present. */
  unlink(source: number, target: number): void {
    this.pairs.delete(source, target);
    if (this.pairs.firstTarget(source) < 0) this.presence.slots.delete(source);
    this.block.markChanged();
  }

  unlinkTargets(source: number): void {
    while (this.presence.slots.has(source)) this.unlink(source, this.pairs.firstTarget(source));
  }

  load(list: PairList): void {
    const { slots } = this.presence;
    for (let slot = slots.next(0); slot >= 0; slot = slots.next(slot + 1)) slots.delete(slot);
    this.pairs.load(list);
    for (const source of list.sources) if (!slots.has(source)) slots.add(source);
  }
}
