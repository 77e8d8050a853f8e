import type { GroupState } from '../groups/group-state.js';
import { SlotSet } from './slot-set.js';

/** Something that groups filter on: being alive, having a component, or being a relation's source. */
export class Presence {
  readonly name: string;
  readonly isTransient: boolean;
  readonly slots: SlotSet = new SlotSet();
  /** In order of key, so that events never depend on which group was asked for first. */
  readonly groups: GroupState[] = [];

  constructor(name: string, isTransient: boolean = false) {
    this.name = name;
    this.isTransient = isTransient;
  }
}
