import { FireSprites } from '@orrery/three/fire';
import type { GridOverlay } from '@orrery/toolkit/view';
import type { ReadonlySignal } from '@preact/signals';
import type { FireFrame } from '../frames.js';

export interface FireLayers {
  readonly flames: boolean;
  readonly smoke: boolean;
  readonly ground: boolean;
}

export function createFireOverlay(layers: ReadonlySignal<FireLayers>): GridOverlay<FireFrame> {
  const sprites = new FireSprites();
  return {
    object: sprites,
    update({ chunks }, shown) {
      sprites.setChunks(chunks);
      sprites.setCut(shown);
      sprites.flames.visible = layers.value.flames;
      sprites.smoke.visible = sprites.steam.visible = layers.value.smoke;
    },
    dispose: () => sprites.dispose(),
  };
}
