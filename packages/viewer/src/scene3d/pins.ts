import type { Color } from '@orrery/sim-drawer/core';
import { CanvasTexture, Group, Sprite, SpriteMaterial, SRGBColorSpace, type Vector3 } from 'three';
import { cssColor } from '../world/marks.js';

export interface Pin {
  readonly label: string;
  readonly color: Color;
  readonly at: Vector3;
}

// Pixels on the screen.
const WIDTH = 36;
const HEIGHT = 36;
const FLAG_HEIGHT = 17;
/** Texels for each of those. */
const SHARPNESS = 2;

function drawFlag({ label, color }: Pin): CanvasTexture {
  const canvas = Object.assign(document.createElement('canvas'), {
    width: SHARPNESS * WIDTH,
    height: SHARPNESS * HEIGHT,
  });
  const context = canvas.getContext('2d')!;
  context.scale(SHARPNESS, SHARPNESS);
  Object.assign(context, { fillStyle: cssColor(color), strokeStyle: '#0f1118', lineWidth: 2 });
  context.rect(WIDTH / 2 - 1, FLAG_HEIGHT, 2, HEIGHT - FLAG_HEIGHT);
  context.roundRect(4, 1, WIDTH - 8, FLAG_HEIGHT, 4);
  context.stroke();
  context.fill();
  Object.assign(context, {
    fillStyle: '#0f1118',
    font: '700 11px system-ui, sans-serif',
    textAlign: 'center',
  });
  context.fillText(label, WIDTH / 2, FLAG_HEIGHT - 3.5, WIDTH - 12);
  return Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace });
}

/** Named flags, which keep their size on the screen. */
export class Pins {
  readonly object: Group = new Group();
  #sprites = new Map<string, Sprite>();
  #pixelSize = 0;

  set(pins: readonly Pin[]): void {
    const old = this.#sprites;
    this.#sprites = new Map();
    for (const pin of pins) {
      const key = `${pin.color} ${pin.label}`;
      const sprite =
        old.get(key) ??
        new Sprite(new SpriteMaterial({ map: drawFlag(pin), sizeAttenuation: false, depthTest: false }));
      old.delete(key);
      sprite.center.set(0.5, 0);
      sprite.position.copy(pin.at);
      sprite.renderOrder = 4;
      this.#sprites.set(key, sprite);
      this.object.add(sprite);
    }
    for (const sprite of old.values()) {
      sprite.removeFromParent().material.map!.dispose();
      sprite.material.dispose();
    }
    this.setPixelSize(this.#pixelSize);
  }

  /** The size of a pixel at a distance of one. */
  setPixelSize(size: number): void {
    this.#pixelSize = size;
    for (const sprite of this.#sprites.values()) sprite.scale.set(WIDTH * size, HEIGHT * size, 1);
  }
}
