import { defineBiome, SandWorld } from '@orrery/sand';
import type { Scene } from '@orrery/toolkit';

const BOUNDS = { x: 0, y: 0, width: 448, height: 256 };

const dusk = defineBiome({
  name: 'dusk',
  sky: '#34446f',
  ambient: '#747896',
  light: { color: '#ffe6c4', direction: { x: 0.4, y: 1 } },
});

function buildGround(sand: SandWorld): void {
  sand.fillRect({ x: 0, y: 236, width: 448, height: 20, material: 'stone' });
  sand.fillRect({ x: 0, y: 230, width: 136, height: 6, material: 'soil' });
  sand.fillRect({ x: 0, y: 228, width: 136, height: 2, material: 'grass' });
}

/** A cabin that the lava above it sets alight. */
function buildCabin(sand: SandWorld): void {
  sand.fillRect({ x: 34, y: 184, width: 64, height: 44, material: 'wood', layer: 'background' });
  for (let y = 160; y < 184; y++) {
    const half = Math.floor(1.4 * (y - 158));
    sand.fillRect({ x: 66 - half, y, width: 2 * half, height: 1, material: 'wood', layer: 'background' });
  }
  for (const x of [32, 96]) sand.fillRect({ x, y: 184, width: 4, height: 44, material: 'wood' });
  sand.fillRect({ x: 32, y: 204, width: 44, height: 3, material: 'wood' });
  for (const x of [24, 108]) {
    sand.drawLine({ from: { x, y: 188 }, to: { x: 66, y: 158 }, radius: 2, material: 'wood' });
  }
  sand.fillCircle({ x: 52, y: 70, radius: 4, material: 'lava' });
}

/** An hourglass of sand over a basin, in which oil starts under the water. */
function buildBasin(sand: SandWorld): void {
  sand.fillRect({ x: 140, y: 176, width: 172, height: 60, material: 'brick', layer: 'background' });
  for (const x of [136, 312]) sand.fillRect({ x, y: 172, width: 8, height: 64, material: 'brick' });
  sand.fillRect({ x: 144, y: 204, width: 168, height: 32, material: 'water' });
  sand.fillCircle({ x: 280, y: 222, radius: 12, material: 'oil' });
  sand.schedule({
    tick: 360,
    key: 'fillCircle',
    args: { x: 270, y: 120, radius: 2, material: 'burning-oil' },
  });
  sand.drawLine({ from: { x: 158, y: 30 }, to: { x: 204, y: 92 }, radius: 1, material: 'glass' });
  sand.drawLine({ from: { x: 258, y: 30 }, to: { x: 212, y: 92 }, radius: 1, material: 'glass' });
  for (let y = 40; y < 88; y++) {
    const half = Math.floor(((88 - y) * 46) / 62) + 3;
    sand.fillRect({ x: 208 - half, y, width: 2 * half + 1, height: 1, material: 'sand', replace: 'empty' });
  }
}

/** Lava that runs down a ledge onto ice, and acid that eats through its shelf. */
function buildLedges(sand: SandWorld): void {
  sand.drawLine({ from: { x: 447, y: 120 }, to: { x: 372, y: 142 }, radius: 3, material: 'stone' });
  sand.fillRect({ x: 412, y: 72, width: 36, height: 36, material: 'lava' });
  sand.fillRect({ x: 336, y: 200, width: 44, height: 36, material: 'ice' });
  sand.fillRect({ x: 288, y: 70, width: 44, height: 22, material: 'glass' });
  sand.fillRect({ x: 290, y: 70, width: 40, height: 20, material: 'empty' });
  sand.fillRect({ x: 290, y: 80, width: 40, height: 10, material: 'acid' });
  sand.fillRect({ x: 324, y: 90, width: 4, height: 4, material: 'stone' });
  sand.fillCircle({ x: 420, y: 236, radius: 20, material: 'gravel', replace: 'empty' });
  sand.schedule({
    tick: 420,
    key: 'explode',
    args: { x: 418, y: 230, radius: 14, fill: 'fire', speed: 260 },
  });
}

export const sandbox: Scene = {
  name: 'sandbox',
  description:
    'Falling sand in a box: an hourglass over a pool, oil, a burning cabin, lava on ice, and acid.',
  ticks: 600,
  options: ['workers'],
  createMembers({ seed, workers }) {
    const sand = new SandWorld({ seed, workers, bounds: BOUNDS, wind: 0.1, biomeAt: () => dusk });
    for (const build of [buildGround, buildCabin, buildBasin, buildLedges]) build(sand);
    return [{ name: 'sand', simulation: sand }];
  },
};
