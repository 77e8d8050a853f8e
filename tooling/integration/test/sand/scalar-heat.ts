// The rule of heat, one cell at a time, for `ScalarSand`. Places are relative to its rectangle.
import type { SandRect, SandWorld } from '@orrery/sand';

export class ScalarHeat {
  /** Sixteenths of a degree over the ambient temperature. */
  readonly values: Int16Array;
  private readonly next: Int16Array;
  private readonly rect: SandRect;
  private readonly cells: Int32Array;
  private readonly wake: (x: number, y: number) => void;
  // By material.
  private readonly conductances: number[];
  private readonly losses: number[];
  private readonly sources: number[];
  private readonly reactsAt: ((heat: number) => boolean)[];
  /** Without heat or a source of it at the start, the standard materials never make any. */
  private readonly isCold: boolean;

  constructor(world: SandWorld, rect: SandRect, cells: Int32Array, wake: (x: number, y: number) => void) {
    const heatOf = (degrees: number): number => Math.round(16 * (degrees - world.ambientTemperature));
    const { materials } = world;
    this.rect = rect;
    this.cells = cells;
    this.wake = wake;
    this.values = Int16Array.from(world.readTemperatures(rect), heatOf);
    this.next = this.values.slice();
    this.conductances = materials.map(({ conductivity }) => Math.round(128 * conductivity));
    this.losses = materials.map(({ kind }) => (kind === 'solid' || kind === 'powder' ? 2 : 12));
    this.sources = materials.map(({ temperature }) => (temperature === undefined ? 0 : heatOf(temperature)));
    this.reactsAt = materials.map(({ name, kind, tags }) => {
      const own = world.reactions.filter(({ material }) =>
        [name, ...[kind, ...tags].map((tag) => `#${tag}`)].includes(material),
      );
      return (heat) =>
        own.some(({ above, below }) =>
          above === undefined ? below !== undefined && heat <= heatOf(below) : heat >= heatOf(above),
        );
    });
    this.isCold = !this.values.some(Boolean) && !cells.some((cell) => this.sources[cell & 255]);
  }

  conduct(isAwake: Uint8Array): void {
    if (this.isCold) return;
    const across = this.rect.width >> 6;
    for (const [chunk, isStepped] of isAwake.entries()) {
      const [left, top] = [64 * (chunk % across), 64 * Math.floor(chunk / across)];
      for (let i = 0; isStepped && i < 4096; i++) this.conductAt(left + (i & 63), top + (i >> 6));
    }
    this.values.set(this.next);
  }

  private conductAt(x: number, y: number): void {
    const { values, cells, conductances } = this;
    const { width } = this.rect;
    const at = y * width + x;
    const material = cells[at]! & 255;
    let sum = values[at]! * (1024 - this.losses[material]!);
    for (let side = 0; side < 4; side++) {
      const other = at + (side & 1 ? 1 : -1) * (side & 2 ? width : 1);
      sum +=
        Math.min(conductances[material]!, conductances[cells[other]! & 255]!) *
        (values[other]! - values[at]!);
    }
    const heat = this.sources[material] || Math.trunc(sum / 1024);
    this.next[at] = heat;
    if (heat === values[at]) return;
    for (const side of [-1, 0, 1]) {
      this.wake(x + side, y & -64);
      this.wake(x, (y + side) & -64);
    }
    if (this.reactsAt[material]!(heat)) this.wake(x, y);
  }

  findDifference(world: SandWorld): string | undefined {
    const theirs = world.readTemperatures(this.rect);
    const index = theirs.findIndex(
      (degrees, i) => degrees !== world.ambientTemperature + this.values[i]! / 16,
    );
    if (index < 0) return undefined;
    return `at tick ${world.tickCount}, cell ${index} is at ${theirs[index]} °C and should be ${this.values[index]! / 16} over the ambient`;
  }
}
