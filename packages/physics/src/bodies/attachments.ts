// Colliders that ride on a body. The kernel's `attachments.ts` says how.

import { Vec3 } from '@orrery/maths';
import { invalidArgument } from '@orrery/runtime/engine';
import { BODY } from '../kernel-records.js';
import type { Geometry } from '../shapes/geometry-cache.js';
import { ACTIVE, ANY_MOTION, ATTACHED, STATIC, TRIGGER } from '../state/codes.js';
import type { Kernel } from '../state/kernel.js';
import type { SavedTable } from '../state/saved-table.js';
import type { Table } from '../state/table.js';

/** What attachments need of the colliders' store. */
interface Colliders {
  readonly kernel: Kernel;
  readonly table: Table;
  readonly properties: SavedTable;
  readonly children: ReadonlyMap<number, ReadonlySet<number>>;
  is(slot: number, flags: number): boolean;
  parentOf(slot: number): number;
  geometryAt(slot: number): Geometry;
}

const NONE: readonly number[] = [];

export class Attachments {
  /** Whether the kernel's list has to be made again. */
  isStale: boolean = false;
  readonly #store: Colliders;

  constructor(store: Colliders) {
    this.#store = store;
  }

  /** The slots of those that a collider carries, in order. */
  of(slot: number): readonly number[] {
    const children = this.#store.children.get(slot);
    return children
      ? [...children].filter((child) => this.#store.is(child, ATTACHED)).sort((a, b) => a - b)
      : NONE;
  }

  /** The slot of its carrier, or its own if it is no attachment. */
  carrierOf(slot: number): number {
    return this.#store.is(slot, ATTACHED) ? this.#store.parentOf(slot) : slot;
  }

  refuse(operation: string, slot: number): void {
    if (!this.#store.is(slot, ATTACHED)) return;
    const id = this.#store.table.getNumber(slot, BODY.id);
    throw invalidArgument(
      operation,
      `collider ${id} is an attachment, and goes with its body. Use that instead.`,
    );
  }

  /** After a collider has changed its pose, role or centre of mass: brings it, or what it carries, into line. */
  align(slot: number): void {
    const store = this.#store;
    const { table } = store;
    for (const attachment of store.is(slot, ATTACHED) ? [slot] : this.of(slot)) {
      if (!store.is(attachment, ACTIVE)) continue;
      const carrier = store.parentOf(attachment);
      const role = store.is(attachment, TRIGGER)
        ? STATIC
        : table.getInt(carrier, BODY.flags) & ANY_MOTION || STATIC;
      const center = Vec3.add(
        store.geometryAt(carrier).moments.center,
        table.getVec(carrier, BODY.centerOfMassOffset),
      );
      const offset = Vec3.sub(center, store.geometryAt(attachment).moments.center);
      if (
        !store.is(attachment, role) ||
        !Vec3.equals(offset, table.getVec(attachment, BODY.centerOfMassOffset))
      ) {
        table.setInt(attachment, BODY.flags, (table.getInt(attachment, BODY.flags) & ~ANY_MOTION) | role);
        table.setVec(attachment, BODY.centerOfMassOffset, offset);
        store.properties.markChanged(attachment);
      }
      store.kernel.calls.placeAttachment(attachment);
      store.kernel.calls.disturb(attachment);
    }
  }

  /** Call before a step. */
  list(): void {
    if (!this.isStale) return;
    const { calls } = this.#store.kernel;
    calls.clearAttachments();
    const slots = [...this.#store.children.keys()].flatMap((slot) => this.of(slot));
    for (const slot of slots.sort((a, b) => a - b)) calls.listAttachment(slot);
    this.isStale = false;
  }
}
