import { type GasChunk, type GasQuantity, gasQuantities, measureGas } from '@orrery/sim-drawer';
import { roundRange, type ValueRange } from '@orrery/sim-drawer/core';
import { signal } from '@preact/signals';

/** A ripple may overshoot a scale by this share of it without changing the legend. */
const TOLERANCE = 0.1;
/** Pressure may be beyond its scale in this share of the voxels that hold gas, as it is beside a new wall. */
const STRAY_SHARE = 0.1;
/** K that a scale of temperature leaves at each end, so that a room of one temperature lies in its middle. */
const TEMPERATURE_MARGIN = 10;

function isMostlyBelow(chunks: readonly GasChunk[], pascals: number): boolean {
  let [filled, above] = [0, 0];
  for (const { pressure } of chunks) {
    for (let index = 0; index < pressure.length; index++) {
      if (pressure[index]! > 0) filled++;
      if (pressure[index]! > pascals) above++;
    }
  }
  return above <= STRAY_SHARE * filled;
}

const keyOf = (quantity: GasQuantity, gas: string): string => (quantity === 'gas' ? `gas ${gas}` : quantity);

/** The automatic scales. They only widen, so that a colour keeps its meaning as time runs. */
export class Scales {
  readonly #ranges = signal<Readonly<Record<string, ValueRange>>>({});
  readonly #measured = new Map<string, WeakSet<GasChunk>>();

  /** It reads a signal. */
  rangeOf(quantity: GasQuantity, gas: string): ValueRange | undefined {
    return this.#ranges.value[keyOf(quantity, gas)];
  }

  /** Takes in those of the chunks that it has not seen. */
  widen(chunks: readonly GasChunk[], quantity: GasQuantity, gas: string): void {
    const key = keyOf(quantity, gas);
    const measured = this.#measured.get(key) ?? new WeakSet();
    // Just after a change of colouring, the chunks still lack its readings.
    const fresh = chunks.filter(
      (chunk) => !measured.has(chunk) && (quantity !== 'temperature' || chunk.temperature),
    );
    for (const chunk of fresh) measured.add(chunk);
    this.#measured.set(key, measured);
    const seen = measureGas(fresh, quantity, gas);
    const range = this.rangeOf(quantity, gas);
    if (!seen) return;
    if (range) {
      const slack = TOLERANCE * (range.max - range.min);
      if (seen.min >= range.min - slack && seen.max <= range.max + slack) return;
      if (quantity === 'pressure' && isMostlyBelow(chunks, range.max + slack)) return;
    }
    const margin = quantity === 'temperature' ? TEMPERATURE_MARGIN : 0;
    const min = margin && Math.max(0, Math.min(seen.min - margin, range?.min ?? Infinity));
    const max = Math.max(seen.max + margin, range?.max ?? 0);
    this.#ranges.value = {
      ...this.#ranges.value,
      [key]: roundRange({ min, max }, gasQuantities[quantity].leastSpan),
    };
  }

  clear(): void {
    this.#ranges.value = {};
    this.#measured.clear();
  }
}
