// The gas model of docs/atmos/gas-model.md, stated plainly: one grid, no chunks, no sleep, no SIMD. It shares
// no code or constant with the engine, which must agree with it bit for bit. It is also the benchmark's baseline.

const R = 8.31446261815324;
const SOLID = -1;
const VOID = -2;

export interface ScalarOptions {
  readonly size: { readonly x: number; readonly y: number; readonly z: number };
  readonly flat: boolean;
  readonly gases: readonly { readonly molarHeatCapacity: number; readonly diffusion: number }[];
  readonly voxelVolume: number;
  readonly substeps: number;
}

export class ScalarGas {
  readonly classification: Int32Array;
  /** Quanta, by gas. */
  readonly amounts: Float64Array[];
  readonly energy: Float64Array;
  /** By axis: the flow through each voxel's face on the positive side. */
  readonly flows: Float64Array[];
  /** Quanta of all gases, and of energy, that void and clean-up have taken. */
  readonly lost: { amount: bigint; energy: bigint } = { amount: 0n, energy: 0n };
  readonly #options: ScalarOptions;
  readonly #heatCapacities: Float64Array;
  readonly #diffusions: Float64Array;
  readonly #strides: number[];
  /** By axis: the voxels whose positive face is open. */
  #faces: Int32Array[] | undefined;
  // What a phase reads of the previous one.
  readonly #amount: Float64Array;
  readonly #capacity: Float64Array;
  readonly #heat: Float64Array;
  readonly #fractions: Float64Array[];
  readonly #outflow: Float64Array;

  constructor(options: ScalarOptions) {
    const { size, flat, gases } = options;
    const field = (): Float64Array => new Float64Array(size.x * size.y * size.z);
    this.#options = options;
    this.#heatCapacities = Float64Array.from(gases, (gas) => gas.molarHeatCapacity);
    this.#diffusions = Float64Array.from(gases, (gas) => gas.diffusion);
    this.#strides = [1, size.x, size.x * size.y].slice(0, flat ? 2 : 3);
    this.classification = new Int32Array(size.x * size.y * size.z);
    this.amounts = gases.map(field);
    this.energy = field();
    this.flows = this.#strides.map(field);
    this.#amount = field();
    this.#capacity = field();
    this.#heat = field();
    this.#fractions = gases.map(field);
    this.#outflow = field();
  }

  /** The classification must not change after the first. */
  tick(): void {
    this.#faces ??= this.#findOpenFaces();
    this.#measure(false);
    for (let substep = 0; substep < this.#options.substeps; substep++) {
      this.#outflow.fill(0);
      for (const [axis, faces] of this.#faces.entries())
        this.#request(faces, this.#strides[axis]!, this.flows[axis]!);
      for (const [axis, faces] of this.#faces.entries())
        this.#transport(faces, this.#strides[axis]!, this.flows[axis]!);
      this.#measure(true);
    }
    for (const [axis, faces] of this.#faces.entries()) this.#conduct(faces, this.#strides[axis]!);
  }

  #findOpenFaces(): Int32Array[] {
    const { x, y, z } = this.#options.size;
    const kinds = this.classification;
    return this.#strides.map((stride, axis) => {
      const length = [x, y, z][axis]!;
      const isOpen = (a: number): boolean =>
        Math.floor(a / stride) % length < length - 1 && kinds[a] !== SOLID && kinds[a + stride] !== SOLID;
      return Int32Array.from(kinds.keys()).filter(isOpen);
    });
  }

  /** Totals each voxel for the next phase. After a substep, void and gas below 0.01 Pa empty first. */
  #measure(cleansUp: boolean): void {
    const { amounts, energy } = this;
    const pressureScale = R / this.#options.voxelVolume / 4096;
    for (let i = 0; i < energy.length; i++) {
      let amount = 0;
      let capacity = 0;
      for (let gas = 0; gas < amounts.length; gas++) {
        amount += amounts[gas]![i]!;
        capacity += amounts[gas]![i]! * this.#heatCapacities[gas]!;
      }
      let heat = amount > 0 ? energy[i]! / capacity : 0;
      if (
        cleansUp &&
        amount > 0 &&
        (this.classification[i] === VOID || amount * heat * pressureScale < 0.01)
      ) {
        this.lost.amount += BigInt(amount);
        this.lost.energy += BigInt(energy[i]!);
        for (const field of [energy, ...amounts]) field[i] = 0;
        amount = capacity = heat = 0;
      }
      this.#amount[i] = amount;
      this.#capacity[i] = capacity;
      this.#heat[i] = heat;
      for (let gas = 0; gas < amounts.length; gas++) {
        this.#fractions[gas]![i] = amount > 0 ? amounts[gas]![i]! / amount : 0;
      }
    }
  }

  #request(faces: Int32Array, stride: number, flow: Float64Array): void {
    const { flat, voxelVolume } = this.#options;
    const k = flat ? 0.4 : 0.25;
    const pressureScale = R / voxelVolume / 4096;
    const capacityScale = (voxelVolume / R) * 2 ** 24;
    const amount = this.#amount;
    const heat = this.#heat;
    for (let face = 0; face < faces.length; face++) {
      const a = faces[face]!;
      const b = a + stride;
      const c = capacityScale / Math.max(heat[a]! * 4096, heat[b]! * 4096, 1);
      const pressureDrop = amount[a]! * heat[a]! * pressureScale - amount[b]! * heat[b]! * pressureScale;
      const y = 0.9 * flow[a]! + k * c * pressureDrop;
      const size = Math.trunc(Math.abs(y) - k * c * 0.25);
      if (size < c * 0.005) {
        flow[a] = 0;
      } else {
        flow[a] = y > 0 ? size : -size;
        this.#outflow[y > 0 ? a : b]! += size;
      }
    }
  }

  #transport(faces: Int32Array, stride: number, flow: Float64Array): void {
    const { amounts, energy } = this;
    const amount = this.#amount;
    for (let face = 0; face < faces.length; face++) {
      const a = faces[face]!;
      const b = a + stride;
      const upwind = flow[a]! > 0 ? a : b;
      const allowed = 0.75 * amount[upwind]!;
      const wanted = this.#outflow[upwind]!;
      const q = wanted > allowed ? Math.trunc(flow[a]! * (allowed / wanted)) : flow[a]!;
      const smallerAmount = Math.min(amount[a]!, amount[b]!);
      let hasCarried = false;
      let capacityForward = 0;
      let capacityBackward = 0;
      for (let gas = 0; gas < amounts.length; gas++) {
        const fractions = this.#fractions[gas]!;
        let moved = Math.trunc(q * fractions[upwind]!);
        if (moved !== 0) hasCarried = true;
        const fractionDrop = fractions[a]! - fractions[b]!;
        if (Math.abs(fractionDrop) > 1e-4) {
          const diffused = Math.trunc(this.#diffusions[gas]! * fractionDrop * smallerAmount);
          if (Math.abs(diffused) >= 64) moved += diffused;
        }
        amounts[gas]![a]! -= moved;
        amounts[gas]![b]! += moved;
        if (moved > 0) capacityForward += moved * this.#heatCapacities[gas]!;
        else capacityBackward += moved * this.#heatCapacities[gas]!;
      }
      const carriedEnergy = Math.trunc(capacityForward * this.#heat[a]! + capacityBackward * this.#heat[b]!);
      energy[a]! -= carriedEnergy;
      energy[b]! += carriedEnergy;
      flow[a] = hasCarried ? q : 0;
    }
  }

  #conduct(faces: Int32Array, stride: number): void {
    for (let face = 0; face < faces.length; face++) {
      const a = faces[face]!;
      const b = a + stride;
      const drop = this.#heat[a]! * 4096 - this.#heat[b]! * 4096;
      if (Math.abs(drop) <= 0.1) continue;
      const moved = Math.trunc(Math.min(this.#capacity[a]!, this.#capacity[b]!) * (0.08 / 4096) * drop);
      this.energy[a]! -= moved;
      this.energy[b]! += moved;
    }
  }
}
