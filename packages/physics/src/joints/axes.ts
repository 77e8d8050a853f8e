// The six axes of general joints. Few joints have them, so they are saved apart, and copied to the kernel's heap.

import {
  type BlockCache,
  badCheckpoint,
  invalidArgument,
  requireChoice,
  requireOptions,
  type SavedBlocks,
} from '@orrery/runtime/engine';
import { JOINT, JOINT_AXIS } from '../kernel-records.js';
import { type Space, spaceOf } from '../space.js';
import {
  AXIS_FREE,
  AXIS_LIMITED,
  AXIS_LOCKED,
  GENERAL_JOINT,
  HINGE_JOINT,
  PLANAR,
  SLIDER_JOINT,
} from '../state/codes.js';
import { pack, sizeOf } from '../state/layout.js';
import { SavedMap } from '../state/saved-map.js';
import type { SavedChunks } from '../state/saved-table.js';
import type { Table } from '../state/table.js';
import { decodeMotor, decodeSpring, encodeMotor, encodeSpring } from './drives.js';
import { kindOf } from './kinds.js';
import type { AxisSetting } from './options.js';
import { encodeRange } from './properties.js';

export type Axes = Readonly<Record<string, AxisSetting>>;

/** In the kernel's order. */
export const axisNamesOf = ({ isPlanar }: Space): readonly (string | undefined)[] =>
  isPlanar
    ? ['x', undefined, 'y', undefined, 'rotation', undefined]
    : ['x', 'y', 'z', 'rotation-x', 'rotation-y', 'rotation-z'];

/** Returns it as it is to be kept, and as the kernel's `JointAxis`. */
function parseAxis(
  operation: string,
  space: Space,
  index: number,
  setting: AxisSetting,
): [AxisSetting, number[]] {
  const name = `axes.${axisNamesOf(space)[index]}`;
  if (typeof setting !== 'object' || setting === null) {
    const state =
      requireChoice(operation, name, setting, ['locked', 'free']) === 'free' ? AXIS_FREE : AXIS_LOCKED;
    return [setting, pack(JOINT_AXIS, { state })];
  }
  const { limits, motor, spring } = requireOptions(operation, setting, ['limits', 'motor', 'spring'], name);
  if (motor && spring)
    throw invalidArgument(
      operation,
      `${name} has a motor and a spring. Give the motor a target and a stiffness instead.`,
    );
  const kind = kindOf(space, index < 3 ? SLIDER_JOINT : HINGE_JOINT)!;
  const range = limits && encodeRange(operation, `${name}.limits`, kind, limits);
  const drive = motor
    ? encodeMotor(operation, kind, motor as never)
    : spring && encodeSpring(operation, kind, spring as never, 0);
  const kept = {
    ...(range && { limits: range }),
    ...(motor && { motor: decodeMotor(kind, drive!) }),
    ...(spring && { spring: decodeSpring(kind, drive!) }),
  };
  return [
    kept as AxisSetting,
    pack(JOINT_AXIS, { state: range ? AXIS_LIMITED : AXIS_FREE, ...range, drive }),
  ];
}

/** What `changes` leaves out is as in `base`, or else locked. */
export function parseAxes(operation: string, space: Space, changes: Axes = {}, base: Axes = {}): Axes {
  const names = axisNamesOf(space);
  requireOptions(
    operation,
    changes,
    names.filter((name) => name !== undefined),
    'axes',
  );
  return Object.fromEntries(
    names.flatMap((name, index) =>
      name ? [[name, parseAxis(operation, space, index, changes[name] ?? base[name] ?? 'locked')[0]]] : [],
    ),
  );
}

interface Entry {
  readonly isPlanar: boolean;
  readonly axes: Axes;
}

/** By the joint's slot. */
export class AxesStore {
  readonly #table: Table;
  readonly #entries: SavedMap<number, Entry>;
  /** What the kernel has. */
  readonly #copies = new Map<number, { entry: Entry; address: number }>();

  constructor(table: Table, cache: BlockCache) {
    this.#table = table;
    this.#entries = new SavedMap(cache, 'joint-axes');
  }

  at(slot: number): Axes | undefined {
    return this.#entries.get(slot)?.axes;
  }

  set(slot: number, { isPlanar }: Space, axes: Axes): void {
    this.#entries.set(slot, { isPlanar, axes });
    this.#copy(slot);
  }

  delete(slot: number): void {
    this.#entries.delete(slot);
    this.#copy(slot);
  }

  /** Takes its block out of `blocks`, and checks it against `joints` if those are given. */
  planRestore(blocks: SavedBlocks, joints?: SavedChunks): () => void {
    const found = new Set<number>();
    const load = this.#entries.planRestore(blocks, ({ isPlanar, axes }) => ({
      isPlanar: isPlanar === true,
      axes: parseAxes('joint axes', spaceOf(isPlanar === true), axes),
    }));
    for (const [slot, { isPlanar }] of (joints &&
      (blocks.get('joint-axes')?.header as unknown as [number, Entry][])) ??
      []) {
      const fits = slot < joints!.count && joints!.read(slot, 'kind') === GENERAL_JOINT;
      if (!fits || isPlanar !== ((joints!.read(slot, 'flags') & PLANAR) !== 0))
        throw badCheckpoint(`joint ${slot} has axes that do not fit it`);
      found.add(slot);
    }
    for (let slot = 0; slot < (joints?.count ?? 0); slot++)
      if (joints!.read(slot, 'kind') === GENERAL_JOINT && !found.has(slot))
        throw badCheckpoint(`joint ${slot} has no axes`);
    return () => {
      load();
      for (const slot of new Set([...this.#copies.keys(), ...this.#entries.ids])) this.#copy(slot);
    };
  }

  #copy(slot: number): void {
    const { heap } = this.#table.kernel;
    const [entry, held] = [this.#entries.get(slot), this.#copies.get(slot)];
    if (!entry) {
      if (held) heap.free(held.address);
      this.#copies.delete(slot);
      return;
    }
    const address = held?.address ?? heap.allocate(6 * sizeOf(JOINT_AXIS));
    this.#table.setInt(slot, JOINT.axesAddress, address);
    if (held?.entry === entry) return;
    const space = spaceOf(entry.isPlanar);
    const numbers = axisNamesOf(space).flatMap(
      (name, index) => parseAxis('axes', space, index, entry.axes[name!] ?? 'locked')[1],
    );
    heap.f64.set(numbers, address >> 3);
    this.#copies.set(slot, { entry, address });
  }
}
