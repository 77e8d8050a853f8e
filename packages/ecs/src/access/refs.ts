import { OrreryError } from '@orrery/runtime/engine';
import type { CommandGate } from '../commands/gate.js';
import type { FieldSchema, Shape } from '../definitions/schema.js';
import { type Entity, slotOf } from '../entity.js';
import type { ComponentStore } from '../storage/component-store.js';
import { PAGE_MASK } from '../storage/slot-set.js';
import { fillRow, readRow, readValue } from '../values/rows.js';
import { toStored } from '../values/stored.js';
import type { World } from '../world.js';

const OPERATION = 'getRef';

/** One plain field of one entity. Every use checks that both are still there. */
class FieldAccess {
  readonly #world: World;
  readonly #gate: CommandGate;
  readonly #store: ComponentStore;
  readonly #field: FieldSchema;
  readonly #entity: Entity;
  readonly #fingerprint: number;

  constructor(world: World, gate: CommandGate, field: FieldSchema, entity: Entity) {
    this.#world = world;
    this.#gate = gate;
    this.#store = world.storeOf(field.component);
    this.#field = field;
    this.#entity = entity;
    this.#fingerprint = world.entities.fingerprints[slotOf(entity)]!;
  }

  read(shape: Shape): unknown {
    const slot = this.#slot();
    return readValue(shape, this.#store.columnsAt(slot), slot & PAGE_MASK);
  }

  write(shape: Shape, value: unknown): void {
    const store = this.#store;
    const slot = this.#slot();
    if (shape.leaf && !this.#world.core.isObserved) {
      store.writeLeaf(slot, shape.leaf, toStored(OPERATION, shape.leaf, value));
      return;
    }
    const row = readRow(this.#field, store.columnsAt(slot), slot & PAGE_MASK);
    fillRow(OPERATION, shape, value, row);
    this.#gate.set(OPERATION, store, slot, row);
  }

  #slot(): number {
    const slot = this.#world.slotWith(OPERATION, this.#entity, this.#store);
    if (this.#world.entities.matches(slot, this.#fingerprint)) return slot;
    const problem = `a restore has given the id ${this.#entity} to another entity than this ref's. Get a new ref.`;
    throw new OrreryError('stale-handle', OPERATION, problem);
  }
}

const ACCESS: unique symbol = /* @__PURE__ */ Symbol('access');

const INSPECT: unique symbol = /* @__PURE__ */ Symbol.for('nodejs.util.inspect.custom');

type RefType = new (access: FieldAccess) => object;
type RefInstance = { readonly [ACCESS]: FieldAccess };

const refTypes = /* @__PURE__ */ new WeakMap<Shape, RefType>();

function snapshotOf(shape: Shape, ref: RefInstance): unknown {
  const value = ref[ACCESS].read(shape);
  return shape.leaf ? { value } : value;
}

function defineRefType(shape: Shape): RefType {
  class Ref {
    readonly [ACCESS]: FieldAccess;

    constructor(access: FieldAccess) {
      this[ACCESS] = access;
    }

    toJSON(): unknown {
      return snapshotOf(shape, this);
    }

    [INSPECT](): unknown {
      return snapshotOf(shape, this);
    }
  }
  const [keys, members] = shape.leaf ? [['value'], [shape]] : [shape.keys, shape.members];
  members.forEach((member, i) => {
    Object.defineProperty(Ref.prototype, keys[i]!, {
      enumerable: true,
      get(this: RefInstance) {
        return member.leaf ? this[ACCESS].read(member) : createRef(member, this[ACCESS]);
      },
      set(this: RefInstance, value: unknown) {
        this[ACCESS].write(member, value);
      },
    });
  });
  refTypes.set(shape, Ref);
  return Ref;
}

function createRef(shape: Shape, access: FieldAccess): object {
  return new (refTypes.get(shape) ?? defineRefType(shape))(access);
}

/** Makes one context's refs. */
export class RefMaker {
  readonly #world: World;
  readonly #gate: CommandGate;
  readonly #types = new Map<FieldSchema, RefType>();

  constructor(world: World, gate: CommandGate) {
    this.#world = world;
    this.#gate = gate;
  }

  refTo(entity: Entity, field: FieldSchema): object {
    const access = new FieldAccess(this.#world, this.#gate, field, entity);
    const type = this.#types.get(field);
    if (type) return new type(access);
    const first = createRef(field.shape, access);
    this.#types.set(field, refTypes.get(field.shape)!);
    this.#world.pinnedInstances.push(first);
    return first;
  }
}
