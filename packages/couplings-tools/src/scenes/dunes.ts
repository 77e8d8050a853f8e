import { defineGridTransform } from '@orrery/couplings';
import { defineSandTerrain, type SandTerrain } from '@orrery/couplings/physics-sand';
import { sin } from '@orrery/maths';
import { defineBiome, SandWorld } from '@orrery/sand';
import type { SceneOptions } from '@orrery/toolkit';

/** Metres. Cell 0, 0 lies where the outpost's floor begins. */
const CELL = 0.125;
const BOUNDS = { x: -24, y: -48, width: 360, height: 112 };
const GROUND = { ...BOUNDS, y: 0, height: 64 };

const surfaceAt = (x: number): number => 32 + 6 * sin(x / 21) + 3 * sin(x / 9.5 + 1);

/** The height of the untouched dunes, in metres. */
export function duneHeightAt(x: number): number {
  return -CELL * Math.round(surfaceAt(Math.floor(x / CELL)));
}

export function createDunes({ seed, workers }: SceneOptions): SandWorld {
  const night = defineBiome({
    name: 'airless',
    sky: '#10162b',
    ambient: '#9a9cb3',
    light: { color: '#fff0d8', direction: { x: 0.5, y: 1 } },
  });
  const sand = new SandWorld({ seed, workers, bounds: BOUNDS, gravity: 9.8 / CELL, biomeAt: () => night });
  const bottom = BOUNDS.y + BOUNDS.height;
  for (let x = BOUNDS.x; x < BOUNDS.x + BOUNDS.width; x++) {
    const layers = [
      ['sand', surfaceAt(x)],
      ['soil', 48 + 3 * sin(x / 33)],
      ['stone', 57 + 2 * sin(x / 14)],
    ] as const;
    for (const [material, level] of layers) {
      const y = Math.round(level);
      sand.fillRect({ x, y, width: 1, height: bottom - y, material });
    }
  }
  // The sand's own view shows no bodies, so the outpost is painted behind it.
  const backdrop = { material: 'brick', layer: 'background' } as const;
  sand.fillRect({ x: 0, y: -8, width: 160, height: 12, ...backdrop });
  for (const x of [5, 77, 149]) sand.fillRect({ x, y: 4, width: 6, height: 44, ...backdrop });
  return sand;
}

/** The sand is a slice, which runs through the whole depth of the scene. */
export function defineDuneTerrain(): SandTerrain {
  const transform = defineGridTransform({
    origin: { x: 0, y: 0, z: -3 },
    cellSize: { x: CELL, y: CELL, z: 15 },
    axes: ['+x', '-y', '+z'],
  });
  return defineSandTerrain({
    transform,
    area: GROUND,
    resistance: 2500,
    splash: 0.5,
    collider: { material: { friction: 0.9 } },
  });
}
