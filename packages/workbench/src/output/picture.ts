import type { Color } from '@orrery/sim-drawer/core';
import { encode } from 'fast-png';
import font from 'oled-font-5x7';

const TEXT_ZOOM = 2;
const ADVANCE = (font.width + 1) * TEXT_ZOOM;

/** Pixels to draw rectangles and short labels on. */
export class Picture {
  readonly #width: number;
  readonly #height: number;
  readonly #pixels: Uint8Array;

  static widthOf(text: string): number {
    return text.length * ADVANCE - TEXT_ZOOM;
  }

  constructor(width: number, height: number, background: Color) {
    this.#width = width;
    this.#height = height;
    this.#pixels = new Uint8Array(3 * width * height);
    this.fill(0, 0, width, height, background);
  }

  fill(left: number, top: number, width: number, height: number, color: Color): void {
    for (let y = Math.max(0, top); y < Math.min(this.#height, top + height); y++) {
      for (let x = Math.max(0, left); x < Math.min(this.#width, left + width); x++) {
        this.#pixels.set(color, 3 * (x + y * this.#width));
      }
    }
  }

  write(left: number, top: number, text: string, color: Color): void {
    for (const [place, letter] of [...text].entries()) {
      const glyph = font.lookup.indexOf(font.lookup.includes(letter) ? letter : '?');
      for (let x = 0; x < font.width; x++) {
        for (let y = 0; y < font.height; y++) {
          if ((font.fontData[glyph * font.width + x]! >> y) & 1)
            this.fill(
              left + place * ADVANCE + x * TEXT_ZOOM,
              top + y * TEXT_ZOOM,
              TEXT_ZOOM,
              TEXT_ZOOM,
              color,
            );
        }
      }
    }
  }

  toPng(): Uint8Array {
    return encode({ width: this.#width, height: this.#height, data: this.#pixels, channels: 3 });
  }
}
