import { SlotSet } from './slot-set.js';

/** A group, as the storage that it filters on sees it. */
export interface DependentGroup {
  readonly key: string;
  /** After a change to a living entity. */
  update(slot: number): void;
  /** Like `update` for a new entity, which can only join. */
  admit(slot: number): void;
  /** Like `update`, without telling anyone. */
  updateQuietly(slot: number): void;
  /** Before an entity's slot is released. */
  drop(slot: number): void;
  /** Recomputes one page's members without telling anyone. */
  rebuildPage(page: number): void;
}

/** Something that groups filter on: being alive, having a component, or being a relation's source. */
export class Presence {
  readonly name: string;
  readonly isTransient: boolean;
  readonly slots: SlotSet = new SlotSet();
  /** In order of key, so that events never depend on which group was asked for first. */
  readonly groups: DependentGroup[] = [];

  constructor(name: string, isTransient: boolean = false) {
    this.name = name;
    this.isTransient = isTransient;
  }
}
