import type { AtmosSimulation, GasChanges } from '@orrery/api';
import { Int3 } from '@orrery/maths';
import type { DeviceBarrier } from '../devices/definition.js';
import type { DeviceRecord } from '../devices/device-table.js';
import { stepThrough } from '../kinds/doorway.js';
import { showPosition } from '../positions.js';

/** The voxel on the negative side of a face, whose chunk holds the barrier. */
const holderOf = ({ position, face }: DeviceBarrier): Int3 =>
  face[0] === '+' ? position : stepThrough(position, face);

/** The same from either side of the face. */
const faceKeyOf = (barrier: DeviceBarrier): string => showPosition(holderOf(barrier)) + barrier.face[1];

const chunkOf = (deck: AtmosSimulation, barrier: DeviceBarrier): Int3 =>
  Int3.floorDiv(holderOf(barrier), deck.chunkSize);

const byTightness = (a: DeviceBarrier, b: DeviceBarrier): number =>
  (a.open ?? 0) - (b.open ?? 0) || (a.conductance ?? 0) - (b.conductance ?? 0);

/** Gives one face the tightest of the barriers that devices want there. A missing chunk is a wall already. */
function write(deck: AtmosSimulation, wanted: DeviceBarrier[]): void {
  const tightest = wanted.sort(byTightness)[0]!;
  const { position, face, ...options } = tightest;
  if (deck.getChunk(chunkOf(deck, tightest))) deck.setBarrier(position, face, options);
}

/** Keeps the gas's barriers as the devices want them. All of it follows from the devices, so none of it is saved. */
export class DeviceBarriers {
  /** By face, then by the device's name. */
  readonly #wanted = new Map<string, Map<string, DeviceBarrier>>();
  readonly #byDevice = new Map<string, readonly DeviceBarrier[]>();
  /** The faces in each chunk of `#deck`. */
  readonly #byChunk = new Map<string, Set<string>>();
  readonly #changedDevices = new Map<string, DeviceRecord>();
  /** Faces that may lack their barrier. */
  readonly #unchecked = new Set<string>();
  #deck: AtmosSimulation | undefined;

  /** A device has come, gone or changed, perhaps by a restore. */
  noteChange(record: DeviceRecord): void {
    if (record.kind.barriers) this.#changedDevices.set(record.name, record);
  }

  /** Writes a device's new barriers in place of its present ones. Call it before the device itself changes. */
  replace(deck: AtmosSimulation, name: string, after: readonly DeviceBarrier[]): void {
    this.#index();
    const all = [...(this.#byDevice.get(name) ?? []), ...after];
    // Reading them first refuses a face that the simulation lacks, before anything has changed.
    for (const { position, face } of all) deck.getBarrier(position, face);
    const own = new Map(after.map((barrier) => [faceKeyOf(barrier), barrier]));
    for (const [key, { position, face }] of new Map(all.map((barrier) => [faceKeyOf(barrier), barrier]))) {
      const wanted = [...(this.#wanted.get(key) ?? [])].flatMap(([by, it]) => (by === name ? [] : it));
      if (own.has(key)) wanted.push(own.get(key)!);
      if (wanted.length > 0) write(deck, wanted);
      else deck.removeBarrier(position, face);
    }
  }

  /**
   * Puts back every barrier that is missing, as in a new chunk, and returns whether it may have. The changes only say
   * where it is worth looking, so the result does not depend on history.
   */
  repair(deck: AtmosSimulation, { chunks, walls }: GasChanges): boolean {
    this.#index();
    if (deck !== this.#deck) {
      this.#deck = deck;
      this.#byChunk.clear();
      for (const key of this.#wanted.keys()) this.#unchecked.add(key);
    }
    if (walls)
      for (const { position } of chunks)
        for (const key of this.#byChunk.get(showPosition(position)) ?? []) this.#unchecked.add(key);
    let hasRepaired = false;
    for (const key of this.#unchecked) {
      this.#unchecked.delete(key);
      const wanted = [...(this.#wanted.get(key)?.values() ?? [])];
      const [first] = wanted;
      if (!first) continue;
      const chunk = showPosition(chunkOf(deck, first));
      this.#byChunk.set(chunk, (this.#byChunk.get(chunk) ?? new Set<string>()).add(key));
      if (deck.getBarrier(first.position, first.face)) continue;
      write(deck, wanted);
      hasRepaired = true;
    }
    return hasRepaired;
  }

  #index(): void {
    for (const [name, { kind, data, isAlive }] of this.#changedDevices) {
      const barriers: DeviceBarrier[] = isAlive ? kind.barriers!(data) : [];
      for (const key of this.#byDevice.get(name)?.map(faceKeyOf) ?? []) {
        this.#wanted.get(key)?.delete(name);
        if (this.#wanted.get(key)?.size === 0) this.#wanted.delete(key);
      }
      for (const barrier of barriers) {
        const key = faceKeyOf(barrier);
        this.#wanted.set(key, (this.#wanted.get(key) ?? new Map()).set(name, barrier));
        this.#unchecked.add(key);
      }
      if (isAlive) this.#byDevice.set(name, barriers);
      else this.#byDevice.delete(name);
      this.#changedDevices.delete(name);
    }
  }
}
