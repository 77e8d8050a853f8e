import { createGasSample } from '@orrery/api';
import { Random } from '@orrery/maths';
import { FLAME_KELVINS, ROOM_PASCALS } from '../../rules/air.js';
import { cellsOf, indexOf, planSize, tileAt } from '../../rules/plan.js';
import type { World } from '../../rules/world.js';
import { clamp, createPen, type Pen } from './pen.js';

/** Texels a tile. */
const DETAIL = 6;
const [WIDTH, HEIGHT] = [planSize.x * DETAIL, planSize.y * DETAIL];
const INSIDE = cellsOf().filter((cell) => tileAt(cell) !== 'space');
const NOISE = Float32Array.from({ length: 32 * 32 }, (_, index) => Random.floatAt(5, index));
/** What each tile holds for drawing, each about 0 to 1. */
const [OPEN, VACUUM, SMOKE, METHANE, HEAT, CHANNELS] = [0, 1, 2, 3, 4, 5];

/** Smooth, and from 0 to 1. */
function noise(x: number, y: number): number {
  const [left, top] = [Math.floor(x), Math.floor(y)];
  const [u, v] = [x - left, y - top];
  const [a, b, c, d] = [left & 31, (left + 1) & 31, (top & 31) << 5, ((top + 1) & 31) << 5];
  const upper = NOISE[a + c]! + (NOISE[b + c]! - NOISE[a + c]!) * u;
  return upper + (NOISE[a + d]! + (NOISE[b + d]! - NOISE[a + d]!) * u - upper) * v;
}

/** The air as two pictures: a veil of vacuum, fumes and smoke, and the light of flames. */
export class GasPicture {
  readonly #tiles = new Float32Array(planSize.x * planSize.y * CHANNELS);
  readonly #mix = new Float32Array(CHANNELS);
  readonly #sample = createGasSample();
  readonly #veil = new ImageData(WIDTH, HEIGHT);
  readonly #flames = new ImageData(WIDTH, HEIGHT);
  readonly #layer = createPen(WIDTH, HEIGHT);
  #hasVeil = false;
  #hasFlames = false;

  update({ deck }: World, time: number): void {
    const tiles = this.#tiles;
    for (const cell of INSIDE) {
      const { classification, pressure, temperature, totalMoles } = deck.sample(cell, this.#sample)!;
      const at = indexOf(cell) * CHANNELS;
      tiles[at + OPEN] = classification === 'solid' ? 0 : 1;
      tiles[at + VACUUM] = clamp(1 - pressure / (0.9 * ROOM_PASCALS));
      tiles[at + SMOKE] = clamp(deck.sampleMoles(cell, 'smoke')! / 3 - 0.03);
      tiles[at + METHANE] = clamp(deck.sampleMoles(cell, 'methane')! - 0.04);
      tiles[at + HEAT] = (Math.max(0, temperature - 380) / (FLAME_KELVINS - 380) / 3) * clamp(totalMoles / 4);
    }
    this.#veil.data.fill(0);
    this.#flames.data.fill(0);
    this.#hasVeil = this.#hasFlames = false;
    for (const cell of INSIDE) {
      if (!this.#isVisible(indexOf(cell))) continue;
      for (let y = cell.y * DETAIL; y < (cell.y + 1) * DETAIL; y++) {
        for (let x = cell.x * DETAIL; x < (cell.x + 1) * DETAIL; x++) this.#paint(x, y, time);
      }
    }
  }

  drawVeil(pen: Pen): void {
    if (this.#hasVeil) this.#draw(pen, this.#veil, 'source-over');
  }

  drawFlames(pen: Pen): void {
    if (this.#hasFlames) this.#draw(pen, this.#flames, 'lighter');
  }

  #draw(pen: Pen, image: ImageData, blend: GlobalCompositeOperation): void {
    this.#layer.putImageData(image, 0, 0);
    pen.globalCompositeOperation = blend;
    pen.drawImage(this.#layer.canvas, 0, 0, planSize.x, planSize.y);
    pen.globalCompositeOperation = 'source-over';
  }

  #isVisible(tile: number): boolean {
    const tiles = this.#tiles;
    if (!tiles[tile * CHANNELS + OPEN]) return false;
    return [0, 1, -1, planSize.x, -planSize.x].some((step) => {
      const at = (tile + step) * CHANNELS;
      return (
        tiles[at + OPEN]! *
          (tiles[at + VACUUM]! + tiles[at + SMOKE]! + tiles[at + METHANE]! + tiles[at + HEAT]!) >
        0
      );
    });
  }

  /** Blends the four nearest tiles, without the walls among them, so that nothing shows through a wall. */
  #blend(x: number, y: number): Float32Array {
    const [mix, tiles] = [this.#mix.fill(0), this.#tiles];
    const [left, top] = [Math.floor(x - 0.5), Math.floor(y - 0.5)];
    const [u, v] = [x - 0.5 - left, y - 0.5 - top];
    for (let corner = 0; corner < 4; corner++) {
      const at = (left + (corner & 1) + (top + (corner >> 1)) * planSize.x) * CHANNELS;
      const weight = (corner & 1 ? u : 1 - u) * (corner >> 1 ? v : 1 - v) * tiles[at + OPEN]!;
      for (let channel = 0; channel < CHANNELS; channel++) mix[channel]! += weight * tiles[at + channel]!;
    }
    for (let channel = CHANNELS - 1; channel >= 0; channel--) mix[channel]! /= mix[OPEN]!;
    return mix;
  }

  #paint(column: number, row: number, time: number): void {
    const [x, y] = [(column + 0.5) / DETAIL, (row + 0.5) / DETAIL];
    const mix = this.#blend(x, y);
    const at = 4 * (column + row * WIDTH);
    const billow =
      0.4 + 0.6 * (noise(x + time * 0.5, y - time * 0.3) + noise(2 * x - time * 0.7, 2 * y + time * 0.4));
    const [vacuum, smoke, methane] = [
      0.7 * mix[VACUUM]!,
      0.6 * mix[SMOKE]! * billow,
      0.42 * mix[METHANE]! * billow,
    ];
    const total = vacuum + smoke + methane;
    if (total > 0) {
      const veil = this.#veil.data;
      veil[at] = (6 * vacuum + 26 * smoke + 150 * methane) / total;
      veil[at + 1] = (14 * vacuum + 22 * smoke + 225 * methane) / total;
      veil[at + 2] = (48 * vacuum + 22 * smoke + 80 * methane) / total;
      veil[at + 3] = 255 * Math.min(0.8, total);
      this.#hasVeil = true;
    }
    if (mix[HEAT] === 0) return;
    const licks =
      noise(1.7 * x + time * 1.1, 1.5 * y + time * 4) + noise(3.1 * x - time * 1.7, 2.6 * y + time * 7);
    const heat = (1.1 * mix[HEAT]!) / (0.65 + mix[HEAT]!);
    const blaze = heat * (0.05 + 0.95 * licks);
    const flames = this.#flames.data;
    flames[at] = 255 * (0.5 * heat + 2.6 * Math.max(0, blaze - 0.26));
    flames[at + 1] = 255 * (0.12 * heat + 1.15 * Math.max(0, blaze - 0.38));
    flames[at + 2] = 255 * 0.9 * (blaze - 0.8);
    flames[at + 3] = 255;
    this.#hasFlames = true;
  }
}
