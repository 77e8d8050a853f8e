// The gas model of docs/atmos/gas-model.md, stated plainly: one grid, no chunks, no sleep, no SIMD. It shares
// no code or constant with the engine, which must agree with it bit for bit. It is also the benchmark's baseline.
import { accelerate, nearest, paceOf, R, type ScalarOptions, type ScalarPace } from './scalar-rules.js';

const SOLID = -1;
const VOID = -2;
const f = Math.fround;

/** The faces along one axis. Each array holds, for each voxel, its face on the positive side. */
class Axis {
  /** Voxels a substep. */
  readonly velocity: Float32Array;
  readonly open: Float32Array;
  readonly conductance: Float32Array;
  /** For each voxel: the velocities of its two faces, summed over the tick. */
  readonly wind: Float32Array;
  /** The voxels whose positive face has no solid on either side. */
  faces: Int32Array = new Int32Array();
  readonly index: number;
  readonly stride: number;

  constructor(index: number, stride: number, count: number) {
    this.index = index;
    this.stride = stride;
    this.velocity = new Float32Array(count);
    this.open = new Float32Array(count).fill(1);
    this.conductance = new Float32Array(count);
    this.wind = new Float32Array(count);
  }
}

export class ScalarGas {
  readonly classification: Int32Array;
  /** Quanta, by gas. */
  readonly amounts: Float64Array[];
  readonly energy: Float64Array;
  /** What left each voxel in the last substep, less what came in, in voxels. */
  readonly divergence: Float32Array;
  readonly axes: Axis[];
  /** Quanta of all gases, and of energy, that void and clean-up have taken. */
  readonly lost: { amount: bigint; energy: bigint } = { amount: 0n, energy: 0n };
  readonly #options: ScalarOptions;
  readonly #pace: ScalarPace;
  readonly #heatCapacities: Float64Array;
  readonly #hasGravity: boolean;
  #hasFaces = false;
  // What a step reads of the previous one.
  readonly #amount: Float64Array;
  readonly #capacity: Float64Array;
  readonly #heat: Float64Array;
  readonly #heaviness: Float64Array;
  readonly #drive: Float32Array;
  readonly #rate: Float32Array;
  readonly #slowest: Float32Array;
  readonly #weight: Float32Array;
  readonly #scratch: Float64Array;
  /** By voxel, then by gas. */
  readonly #fractions: Float64Array;
  readonly #diffused: Float64Array;

  constructor(options: ScalarOptions) {
    const { size, flat, gases } = options;
    const count = size.x * size.y * size.z;
    this.#options = options;
    this.#pace = paceOf(options);
    this.#heatCapacities = Float64Array.from(gases, (gas) => gas.molarHeatCapacity);
    this.axes = [1, size.x, size.x * size.y]
      .slice(0, flat ? 2 : 3)
      .map((stride, index) => new Axis(index, stride, count));
    this.#hasGravity = this.#pace.layering > 0;
    this.classification = new Int32Array(count);
    this.amounts = gases.map(() => new Float64Array(count));
    this.energy = new Float64Array(count);
    this.divergence = new Float32Array(count);
    this.#amount = new Float64Array(count);
    this.#capacity = new Float64Array(count);
    this.#heat = new Float64Array(count);
    this.#heaviness = new Float64Array(count);
    this.#drive = new Float32Array(count);
    this.#rate = new Float32Array(count);
    this.#slowest = new Float32Array(count);
    this.#weight = new Float32Array(count);
    this.#scratch = new Float64Array(count);
    this.#fractions = new Float64Array(count * gases.length);
    this.#diffused = new Float64Array(gases.length);
  }

  /** The classification must not change after the first. */
  tick(): void {
    const { axes } = this;
    if (!this.#hasFaces) this.#findFaces();
    for (const { wind } of axes) wind.fill(0);
    this.#measure(false);
    for (let step = 0; step < this.#pace.substeps; step++) {
      this.#findPressures();
      for (const axis of axes) this.#request(axis);
      this.#limit();
      this.#recordFlow();
      this.#carry(this.energy, this.#options.expansionWork);
      for (const amounts of this.amounts) this.#carry(amounts, false);
      this.#measure(true);
    }
    for (let step = 0; step < this.#pace.diffusionSteps; step++) {
      this.#findFractions();
      for (const axis of axes) this.#diffuse(axis);
      this.#measure(false);
    }
    for (let step = 0; step < this.#pace.conductionSteps; step++) {
      if (step > 0) this.#measure(false);
      for (const axis of axes) this.#conduct(axis);
    }
  }

  #findFaces(): void {
    const { x, y, z } = this.#options.size;
    const kinds = this.classification;
    for (const axis of this.axes) {
      const { stride } = axis;
      const length = [x, y, z][axis.index]!;
      const isOpen = (a: number): boolean =>
        Math.floor(a / stride) % length < length - 1 && kinds[a] !== SOLID && kinds[a + stride] !== SOLID;
      axis.faces = Int32Array.from(kinds.keys()).filter(isOpen);
    }
    this.#hasFaces = true;
  }

  /** Totals each voxel for the next step. After a substep, void and gas below 0.01 Pa empty first. */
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
      let heat = energy[i]! / Math.max(capacity, 1);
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
      if (this.#hasGravity) this.#weigh(i);
    }
  }

  /** From −1 to 1: how much denser a voxel is than neutral air at its pressure. */
  #weigh(i: number): void {
    const { gases, neutralAir } = this.#options;
    let mass = 0;
    for (let gas = 0; gas < gases.length; gas++) mass += this.amounts[gas]![i]! * gases[gas]!.molarMass;
    const own = mass * (neutralAir.temperature / 4096 / neutralAir.molarMass);
    const neutral = this.#amount[i]! * this.#heat[i]!;
    this.#heaviness[i] = (own - neutral) / Math.max(own, neutral, 1e-9);
  }

  #findPressures(): void {
    const { gain, smallestFlow } = this.#pace;
    const { expansionWork, voxelVolume } = this.#options;
    const pressureScale = f(R / voxelVolume / 4096);
    for (let i = 0; i < this.energy.length; i++) {
      const [amount, energy] = [f(this.#amount[i]!), f(this.energy[i]!)];
      const perCapacity = f(amount / Math.max(f(this.#capacity[i]!), 1));
      const pressure = f(f(energy * perCapacity) * pressureScale);
      const stiffness = expansionWork
        ? f(pressure * Math.min(f(1 + f(f(R) * perCapacity)), f(5 / 3)))
        : pressure;
      this.#drive[i] = pressure - f(stiffness * f(this.divergence[i]! * f(this.#options.flat ? 0.3 : 0.15)));
      this.#rate[i] = gain / Math.max(stiffness, f(0.001));
      this.#slowest[i] = Math.max(f(smallestFlow / Math.max(Math.min(amount, energy), 1)), 2 ** -24);
      this.#weight[i] = stiffness * f(this.#heaviness[i]!);
    }
  }

  #request({ faces, stride, velocity, open, index }: Axis): void {
    const [drive, rate, slowest, weight] = [this.#drive, this.#rate, this.#slowest, this.#weight];
    const pull = this.#pace.weights[index]!;
    for (let face = 0; face < faces.length; face++) {
      const a = faces[face]!;
      const b = a + stride;
      let drop = f(drive[a]! - drive[b]!);
      if (pull !== 0) drop = f(drop + f(pull * f(weight[a]! + weight[b]!)));
      const wanted = accelerate(this.#pace, velocity[a]!, drop, Math.min(rate[a]!, rate[b]!), open[a]!);
      velocity[a] = wanted >= slowest[a]! || -wanted >= slowest[b]! ? wanted : 0;
    }
  }

  /** No voxel gives more than half of what it holds. */
  #limit(): void {
    const outflow = this.#scratch.fill(0);
    for (const { faces, stride, velocity } of this.axes) {
      for (let face = 0; face < faces.length; face++) {
        const a = faces[face]!;
        outflow[velocity[a]! > 0 ? a : a + stride]! += Math.abs(velocity[a]!);
      }
    }
    for (const { faces, stride, velocity } of this.axes) {
      for (let face = 0; face < faces.length; face++) {
        const a = faces[face]!;
        const wanted = outflow[velocity[a]! > 0 ? a : a + stride]!;
        if (wanted > 0.499) velocity[a]! *= 0.499 / wanted;
      }
    }
  }

  #recordFlow(): void {
    const { axes, divergence } = this;
    const parts = new Float32Array(3);
    for (let i = 0; i < divergence.length; i++) {
      for (let axis = 0; axis < axes.length; axis++) {
        const { stride, velocity, wind } = axes[axis]!;
        const behind = i >= stride ? velocity[i - stride]! : 0;
        parts[axis] = velocity[i]! - behind;
        wind[i]! += f(velocity[i]! + behind);
      }
      // The greatest of the three is added last.
      const high = Math.max(parts[0]!, parts[1]!);
      divergence[i] =
        f(Math.min(parts[0]!, parts[1]!) + Math.min(high, parts[2]!)) + Math.max(high, parts[2]!);
    }
  }

  /** Each face takes its share of what the voxel upwind held. With expansion work, that of energy is the enthalpy. */
  #carry(field: Float64Array, isEnthalpy: boolean): void {
    const held = this.#scratch;
    held.set(field);
    for (let i = 0; isEnthalpy && i < held.length; i++)
      held[i]! *= Math.min(1 + R * (this.#amount[i]! / Math.max(this.#capacity[i]!, 1)), 5 / 3);
    for (const { faces, stride, velocity } of this.axes) {
      for (let face = 0; face < faces.length; face++) {
        const a = faces[face]!;
        const share = velocity[a]!;
        const moved = nearest(share * held[share > 0 ? a : a + stride]!);
        field[a]! -= moved;
        field[a + stride]! += moved;
      }
    }
  }

  #findFractions(): void {
    const { amounts } = this;
    for (let i = 0; i < this.energy.length; i++) {
      const each = 1 / Math.max(this.#amount[i]!, 1);
      for (let gas = 0; gas < amounts.length; gas++)
        this.#fractions[i * amounts.length + gas] = amounts[gas]![i]! * each;
    }
  }

  /** The share of a face through which gas mixes: none where light gas lies firmly on heavy. */
  #mixingAt({ open, stride, index }: Axis, a: number): number {
    if (!this.#hasGravity) return open[a]!;
    const contrast = (this.#heaviness[a + stride]! - this.#heaviness[a]!) * this.#pace.layering;
    if (contrast * this.#pace.downs[index]! > 1) return 0;
    return open[a]! * Math.max(1 / Math.max(Math.abs(contrast), 1), 0.02);
  }

  #diffuse(axis: Axis): void {
    const { amounts, energy } = this;
    const { faces, stride } = axis;
    const [amount, heat, fractions, diffused] = [this.#amount, this.#heat, this.#fractions, this.#diffused];
    const { diffusions } = this.#pace;
    const gasCount = amounts.length;
    for (let face = 0; face < faces.length; face++) {
      const a = faces[face]!;
      const b = a + stride;
      const mixed = Math.min(amount[a]!, amount[b]!) * this.#mixingAt(axis, a);
      let isSteep = false;
      let capacityForward = 0;
      let capacityBackward = 0;
      for (let gas = 0; gas < gasCount; gas++) {
        const [here, there] = [fractions[a * gasCount + gas]!, fractions[b * gasCount + gas]!];
        const moved = Math.trunc(diffusions[gas]! * (here - there) * mixed);
        diffused[gas] = moved;
        if (moved !== 0 && Math.abs(here - there) > 1e-4 * (here + there)) isSteep = true;
        if (moved > 0) capacityForward += moved * this.#heatCapacities[gas]!;
        else capacityBackward += moved * this.#heatCapacities[gas]!;
      }
      if (!isSteep || capacityForward === 0 || capacityBackward === 0) continue;
      for (let gas = 0; gas < gasCount; gas++) {
        amounts[gas]![a]! -= diffused[gas]!;
        amounts[gas]![b]! += diffused[gas]!;
      }
      const carried = Math.trunc(capacityForward * heat[a]! + capacityBackward * heat[b]!);
      energy[a]! -= carried;
      energy[b]! += carried;
    }
  }

  #conduct(axis: Axis): void {
    const { faces, stride, open, conductance } = axis;
    const { conduction, barrierScale } = this.#pace;
    for (let face = 0; face < faces.length; face++) {
      const a = faces[face]!;
      const b = a + stride;
      const drop = this.#heat[a]! * 4096 - this.#heat[b]! * 4096;
      if (Math.abs(drop) <= 0.1) continue;
      const throughGas = Math.min(this.#capacity[a]!, this.#capacity[b]!) * conduction;
      const throughBarrier = Math.min(conductance[a]! * barrierScale, throughGas);
      const moved = Math.trunc(
        (throughGas * this.#mixingAt(axis, a) + throughBarrier * (1 - open[a]!)) * drop,
      );
      this.energy[a]! -= moved;
      this.energy[b]! += moved;
    }
  }
}
