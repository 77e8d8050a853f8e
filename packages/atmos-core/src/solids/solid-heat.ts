// Heat in solids, by explicit finite volumes. A voxel of side L has one temperature, at its centre, and half a voxel
// of conductivity k has the resistance L / 2k. So each square metre of a face carries
//
//   between solids       ΔT / (L/2ka + L/2kb)
//   from solid to gas    ΔT / (L/2k + 1/h), with h the film coefficient of still air
//   from solid to void   εσ(Ts⁴ − Tspace⁴), at the surface temperature Ts for which conduction supplies just that.
//
// Every face is worked out from the temperatures before the stage, and from its own two voxels alone. So neither the
// order of chunks nor their sleep can show.
import { pow } from '@orrery/maths';
import { Parcel } from '../gas/parcel.js';
import { quantaPerJoule, quantaPerMole } from '../gas/units.js';
import type { Chunk } from '../storage/chunk.js';
import { SOLID, VOID } from '../storage/records.js';
import type { Store } from '../storage/store.js';
import { ENERGY, type Solids, solidsOf } from './solid-fields.js';

/** W/(m²·K). */
const FILM_COEFFICIENT = 10;
/** W/(m²·K⁴). */
const STEFAN_BOLTZMANN = 5.670374419e-8;
/** 2.7 K, to the fourth. */
const SPACE_GLOW = 53.1441;
/** K. A smaller difference moves nothing, which lets a chunk come to rest. */
const THRESHOLD = 0.05;
/** Of the smaller heat capacity, for each face and tick. Six faces together then cannot overshoot. */
const MAX_SHARE = 1 / 8;

/** W/m² from a surface that is fed through `conductance` W/(m²·K), by Newton's method from above. */
function radiate(kelvins: number, conductance: number, emissivity: number): number {
  const glow = emissivity * STEFAN_BOLTZMANN;
  if (glow === 0 || conductance === 0) return 0;
  let surface = Math.min(kelvins, Math.sqrt(Math.sqrt((conductance * kelvins) / glow + SPACE_GLOW)));
  for (let step = 0; step < 4; step++) {
    const cube = surface * surface * surface;
    const excess = glow * (cube * surface - SPACE_GLOW) - conductance * (kelvins - surface);
    surface -= excess / (4 * glow * cube + conductance);
  }
  return Math.max(0, conductance * (kelvins - surface));
}

const inSeries = (a: number, b: number): number => (a * b === 0 ? 0 : (a * b) / (a + b));

/** One tick's exchange of heat among solids, gas and space. */
class SolidHeat {
  readonly #store: Store;
  readonly #gas: Parcel;
  /** From a conductivity to the conductance of half a voxel, in 1/m. */
  readonly #perHalfVoxel: number;
  /** From W/m² to joules through one face in this tick. */
  readonly #faceSeconds: number;
  /** Energy quanta to add, by slot. */
  readonly #gains = new Map<Chunk, Float64Array>();

  constructor(store: Store) {
    const side = pow(store.rules.voxelVolume, 1 / 3);
    this.#store = store;
    this.#gas = new Parcel(store.rules.gases);
    this.#perHalfVoxel = 2 / side;
    this.#faceSeconds = side * side * store.deltaSeconds;
  }

  /** Works out the faces of a chunk's solids. Two solids' face is worked out from the warmer. */
  measure(chunk: Chunk, solids: Solids): void {
    const { layout } = chunk;
    for (let index = 0; index < layout.voxelCount; index++) {
      const capacity = solids.capacity[index]!;
      if (capacity === 0) continue;
      const slot = layout.slots[index]!;
      const kelvins = solids.energy[index]! / quantaPerJoule / capacity;
      const conductance = solids.conductivity[index]! * this.#perHalfVoxel;
      for (const side of layout.sides) {
        const crosses = layout.isAlong(slot, side);
        const other = crosses ? chunk.neighbors[side.index] : chunk;
        if (!other) continue;
        const facing = slot + (crosses ? side.toNeighbor : side.toHalo);
        const kind = other.classificationAt(facing);
        let joules: number;
        if (kind === VOID) joules = this.#toSpace(kelvins, capacity, conductance, solids.emissivity[index]!);
        else if (kind !== SOLID) joules = this.#toGas(kelvins, capacity, conductance, other, facing);
        else {
          const theirs = other === chunk ? solids : solidsOf(other);
          joules = theirs ? this.#toSolid(kelvins, capacity, conductance, theirs, layout.indexOf(facing)) : 0;
        }
        const quanta = Math.trunc(joules * quantaPerJoule);
        if (quanta === 0) continue;
        this.#gain(chunk, slot, -quanta);
        if (kind === VOID) this.#store.ledger.bookHeat('radiated', quanta);
        else this.#gain(other, facing, quanta);
      }
    }
  }

  apply(): void {
    const { f64 } = this.#store.heap;
    for (const [chunk, gains] of this.#gains) {
      const { slots } = chunk.layout;
      const field = chunk.fields.find(ENERGY);
      for (let index = 0; index < slots.length; index++) {
        const slot = slots[index]!;
        if (gains[slot] === 0) continue;
        if (chunk.holdsGasAt(slot)) f64[(chunk.energy >> 3) + slot]! += gains[slot]!;
        else field!.fill(field!.values[index]! + gains[slot]!, index, index + 1);
      }
      chunk.markGasChanged();
    }
  }

  #toSpace(kelvins: number, capacity: number, conductance: number, emissivity: number): number {
    const joules = radiate(kelvins, conductance, emissivity) * this.#faceSeconds;
    return Math.min(joules, MAX_SHARE * capacity * kelvins);
  }

  #toGas(kelvins: number, capacity: number, conductance: number, chunk: Chunk, slot: number): number {
    const gas = chunk.read(slot, this.#gas);
    const smaller = Math.min(capacity, gas.capacity / quantaPerMole);
    return this.#across(kelvins - gas.temperature, inSeries(conductance, FILM_COEFFICIENT), smaller);
  }

  #toSolid(kelvins: number, capacity: number, conductance: number, theirs: Solids, index: number): number {
    const theirCapacity = theirs.capacity[index]!;
    if (theirCapacity === 0) return 0;
    const difference = kelvins - theirs.energy[index]! / quantaPerJoule / theirCapacity;
    const both = inSeries(conductance, theirs.conductivity[index]! * this.#perHalfVoxel);
    return difference > 0 ? this.#across(difference, both, Math.min(capacity, theirCapacity)) : 0;
  }

  #across(difference: number, conductance: number, capacity: number): number {
    if (Math.abs(difference) <= THRESHOLD) return 0;
    return difference * Math.min(conductance * this.#faceSeconds, MAX_SHARE * capacity);
  }

  #gain(chunk: Chunk, slot: number, quanta: number): void {
    let gains = this.#gains.get(chunk);
    if (!gains) {
      gains = new Float64Array(chunk.layout.slotCount);
      this.#gains.set(chunk, gains);
    }
    gains[slot]! += quanta;
  }
}

export function conductThroughSolids(store: Store, awake: readonly Chunk[]): void {
  if (!store.hasBuiltInFields) return;
  // A sleeping chunk's solids may face what has changed in an awake one. Its other faces still carry nothing.
  const near = new Set<Chunk>();
  for (const chunk of awake) {
    near.add(chunk);
    for (const neighbor of chunk.neighbors) if (neighbor) near.add(neighbor);
  }
  const heat = new SolidHeat(store);
  for (const chunk of near) {
    const solids = solidsOf(chunk);
    if (solids) heat.measure(chunk, solids);
  }
  heat.apply();
}
