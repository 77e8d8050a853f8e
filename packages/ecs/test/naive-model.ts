const SLOTS = 2 ** 24;

const defaults = { age: 0, health: 100, name: '', cell: 0, frozen: true };

export const filters = [
  { include: ['age'], exclude: [] },
  { include: ['age', 'health'], exclude: ['frozen'] },
  { include: [], exclude: ['childOf', 'name'] },
  { include: ['likes'], exclude: ['cell'] },
];

/** The rules with no thought for speed: plain objects, and every answer found by looking at all of them. */
export class NaiveModel {
  state = { generations: [], entities: {}, likes: [], childOf: [], entered: [], left: [], hurt: [] };

  constructor(firstSlot) {
    this.firstSlot = firstSlot;
  }

  get alive() {
    return Object.keys(this.state.entities)
      .map(Number)
      .sort((a, b) => (a % SLOTS) - (b % SLOTS));
  }

  has(entity, part) {
    if (part === 'likes' || part === 'childOf') return this.targets(entity, part).length > 0;
    return part in this.state.entities[entity];
  }

  members({ include, exclude }) {
    return this.alive.filter(
      (entity) =>
        include.every((part) => this.has(entity, part)) && !exclude.some((part) => this.has(entity, part)),
    );
  }

  targets(entity, relation) {
    return this.state[relation].filter(([source]) => source === entity).map(([, target]) => target);
  }

  sources(entity, relation) {
    return this.state[relation].filter(([, target]) => target === entity).map(([source]) => source);
  }

  holders(part, value) {
    return this.alive.filter((entity) => this.state.entities[entity][part] === value);
  }

  /** Runs one change, and feeds the collectors by comparing everything before and after. */
  change(edit) {
    const { state } = this;
    const before = this.members(filters[1]);
    const healths = Object.fromEntries(this.alive.map((entity) => [entity, state.entities[entity].health]));
    const result = edit();
    const after = this.members(filters[1]);
    const collect = (key, entities) => {
      state[key] = [...new Set([...state[key], ...entities])];
    };
    const missingFrom = (list) => (entity) => !list.includes(entity);
    collect('entered', after.filter(missingFrom(before)));
    collect('left', before.filter(missingFrom(after)));
    collect(
      'hurt',
      this.alive.filter((entity) => ![undefined, healths[entity]].includes(state.entities[entity].health)),
    );
    return result;
  }

  create(values) {
    const { generations, entities } = this.state;
    const free = generations.findIndex((generation) => generation % 2 === 0);
    const at = free < 0 ? generations.push(0) - 1 : free;
    const entity = ++generations[at] * SLOTS + this.firstSlot + at;
    entities[entity] = values;
    return entity;
  }

  destroy(entity) {
    const { state } = this;
    if (!(entity in state.entities)) return;
    delete state.entities[entity];
    state.generations[(entity % SLOTS) - this.firstSlot]++;
    for (const child of this.sources(entity, 'childOf')) this.destroy(child);
    for (const relation of ['likes', 'childOf'])
      state[relation] = state[relation].filter((pair) => !pair.includes(entity));
  }

  set(entity, part, value = this.state.entities[entity][part] ?? defaults[part]) {
    this.state.entities[entity][part] = value;
  }

  remove(entity, part) {
    delete this.state.entities[entity][part];
  }

  link(entity, relation, target) {
    if (this.targets(entity, relation).includes(target)) return;
    if (relation === 'childOf') this.unlink(entity, relation);
    this.state[relation].push([entity, target]);
  }

  unlink(entity, relation, target) {
    this.state[relation] = this.state[relation].filter(
      ([from, to]) => from !== entity || to !== (target ?? to),
    );
  }
}
