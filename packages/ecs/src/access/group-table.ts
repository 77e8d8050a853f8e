import {
  compareText,
  invalidArgument,
  OrreryError,
  requireArray,
  requireOptions,
  show,
} from '@orrery/runtime/engine';
import { schemaOf } from '../definitions/schema.js';
import type { Part, Relation } from '../definitions/types.js';
import { GroupState } from '../groups/group-state.js';
import type { Presence } from '../storage/presence.js';
import type { World } from '../world.js';
import { type Group, GroupHandle } from './group.js';

/** A relation stands for having any target. */
export interface GroupFilter {
  /** Members have all of these. Without any, every entity qualifies. */
  readonly include?: readonly (Part | Relation)[] | undefined;
  /** Members have none of these. */
  readonly exclude?: readonly (Part | Relation)[] | undefined;
}

/** A context's groups: one for each filter, however it is spelt. */
export class GroupTable {
  readonly #world: World;
  readonly #byKey = new Map<string, Group>();
  readonly #states = new Map<Group, GroupState>();

  constructor(world: World) {
    this.#world = world;
  }

  groupOf(filter: GroupFilter): Group {
    if (Array.isArray(filter) || schemaOf(filter)) {
      const problem = 'it takes a filter, such as { include: [position], exclude: [frozen] }.';
      throw invalidArgument('createGroup', problem);
    }
    requireOptions('createGroup', filter, ['include', 'exclude']);
    const include = this.#termsOf('include', filter.include);
    const exclude = this.#termsOf('exclude', filter.exclude);
    const key = [include, exclude].map((terms) => terms.map((term) => term.name).join('.')).join(':');
    return this.#byKey.get(key) ?? this.#create(key, include, exclude);
  }

  stateOf(operation: string, group: Group): GroupState {
    const state = this.#states.get(group);
    if (state) return state;
    const problem = `${show(group)} is not a group of this context. Pass what its createGroup returned.`;
    throw new OrreryError('foreign-handle', operation, problem);
  }

  #termsOf(option: string, tokens: readonly unknown[] = []): Presence[] {
    requireArray('createGroup', option, tokens);
    const terms = new Set(tokens.map((token) => this.#world.presenceOf('createGroup', token)));
    return [...terms].sort((a, b) => compareText(a.name, b.name));
  }

  #create(key: string, include: Presence[], exclude: Presence[]): Group {
    const both = include.find((term) => exclude.includes(term));
    if (both) {
      const problem = `${both.name} is both included and excluded, so nothing could match.`;
      throw invalidArgument('createGroup', problem);
    }
    if (include.length === 0) include.push(this.#world.entities.alive);
    const state = new GroupState(this.#world, key, include, exclude);
    for (const { groups } of [...include, ...exclude]) {
      groups.push(state);
      groups.sort((a, b) => compareText(a.key, b.key));
    }
    const group = new GroupHandle(this.#world, state);
    this.#byKey.set(key, group);
    this.#states.set(group, state);
    return group;
  }
}
