import {
  BlockCache,
  badCheckpoint,
  Engine,
  EngineCore,
  requireField,
  requireInteger,
  requireNumber,
  requireOptions,
} from '@orrery/runtime/engine';

// The heat equation ∂T/∂t = α∇²T on an insulated aluminium plate, by explicit finite differences (FTCS).
const TICK_RATE = 20;
/** α·Δt/Δx², for α = 1e-4 m²/s and cells of 5 mm. The method is stable up to 1/4. */
const FOURIER_NUMBER = 1e-4 / TICK_RATE / (0.005 * 0.005);
const MAX_KELVINS = 10_000;

/** In cells. */
export type PlateSize = { readonly width: number; readonly height: number };
/** A rectangle of cells, and its temperature in kelvins. */
export type HeatPatch = PlateSize & { readonly x: number; readonly y: number; readonly temperature: number };

function conduct(cells: Float64Array, { width, height }: PlateSize): Float64Array {
  return cells.map((own, at) => {
    const [x, y] = [at % width, Math.floor(at / width)];
    const across = (x > 0 ? cells[at - 1]! : own) + (x < width - 1 ? cells[at + 1]! : own);
    const along = (y > 0 ? cells[at - width]! : own) + (y < height - 1 ? cells[at + width]! : own);
    return own + FOURIER_NUMBER * (across + along - 4 * own);
  });
}

/** A plate whose cells start at 293 K. */
export class HeatPlate extends Engine {
  readonly width: number;
  readonly height: number;
  readonly #core: EngineCore;
  readonly #cache = new BlockCache();
  readonly #block = this.#cache.add('cells', () => ({ fields: { kelvins: this.#cells.slice() } }));
  #cells: Float64Array;

  constructor(options: PlateSize) {
    requireOptions('HeatPlate', options, ['width', 'height']);
    const width = requireInteger('HeatPlate', 'width', options.width, 1, 1024);
    const height = requireInteger('HeatPlate', 'height', options.height, 1, 1024);
    const core = new EngineCore({
      info: { kind: 'heat-plate', stateVersion: 1, rulesVersion: 1, tickRate: TICK_RATE },
      commands: { setTemperature: (patch: HeatPatch) => this.#fill(patch) },
      step: () => this.#replace(conduct(this.#cells, this)),
      capture: () => ({ header: { width, height }, blocks: this.#cache.capture() }),
      planRestore: ({ header, blocks: [block] }) => {
        const saved = header as PlateSize | null;
        if (block?.key !== 'cells' || saved?.width !== width || saved.height !== height)
          throw badCheckpoint(`it holds no plate of ${width} by ${height} cells`);
        const cells = requireField(block, 'kelvins', Float64Array, width * height);
        // With a kelvin to spare for rounding.
        for (const kelvins of cells) requireNumber('restore', 'kelvins', kelvins, -1, MAX_KELVINS + 1);
        return { commit: () => this.#replace(cells.slice()) };
      },
    });
    super(core);
    this.#core = core;
    this.width = width;
    this.height = height;
    this.#cells = new Float64Array(width * height).fill(293);
  }

  setTemperature(patch: HeatPatch): void {
    this.#core.run('setTemperature', patch);
  }

  /** In kelvins. */
  getTemperature(x: number, y: number): number {
    this.#core.requireAlive('getTemperature');
    requireInteger('getTemperature', 'x', x, 0, this.width - 1);
    return this.#cells[requireInteger('getTemperature', 'y', y, 0, this.height - 1) * this.width + x]!;
  }

  /** A copy of every cell's temperature, row by row. */
  readTemperatures(): Float64Array {
    this.#core.requireAlive('readTemperatures');
    return this.#cells.slice();
  }

  // Every check comes before the first change, since the argument may be from a file or a peer.
  #fill(patch: HeatPatch): void {
    const operation = 'setTemperature';
    requireOptions(operation, patch, ['x', 'y', 'width', 'height', 'temperature']);
    const x = requireInteger(operation, 'x', patch.x, 0, this.width - 1);
    const y = requireInteger(operation, 'y', patch.y, 0, this.height - 1);
    const width = requireInteger(operation, 'width', patch.width, 1, this.width - x);
    const height = requireInteger(operation, 'height', patch.height, 1, this.height - y);
    const temperature = requireNumber(operation, 'temperature', patch.temperature, 0, MAX_KELVINS);
    for (let row = y; row < y + height; row++)
      this.#cells.fill(temperature, row * this.width + x, row * this.width + x + width);
    this.#block.markChanged();
  }

  #replace(cells: Float64Array): void {
    this.#cells = cells;
    this.#block.markChanged();
  }
}
