import type { SceneMaterial, Sketch } from './sketch.js';

// Fuel lies on the grid's floor, at z = 0, and the layers above it are air for the smoke.

const half = (length: number): number => length >> 1;

export function singleIgnition(sketch: Sketch): void {
  sketch.forEachColumn((x, y) => sketch.put(x, y, 0, 'grass'));
  sketch.ignite(half(sketch.size.x), half(sketch.size.y), 0);
}

export function lineOfFuel(sketch: Sketch): void {
  const middle = half(sketch.size.y);
  sketch.forEachColumn((x, y) => sketch.put(x, y, 0, y === middle ? 'timber' : 'terrain'));
  sketch.ignite(0, middle, 0);
}

export function waterBarrier(sketch: Sketch): void {
  const { x: width, y: height } = sketch.size;
  sketch.forEachColumn((x, y) => sketch.put(x, y, 0, x === half(width) ? 'water' : 'grass'));
  sketch.ignite(width >> 2, half(height), 0);
}

export function verticalFuelColumn(sketch: Sketch): void {
  const [x, y] = [half(sketch.size.x), half(sketch.size.y)];
  sketch.forEachColumn((x, y) => sketch.put(x, y, 0, 'terrain'));
  for (let z = 0; z < sketch.size.z; z++) sketch.put(x, y, z, 'timber', 1);
  sketch.ignite(x, y, 0, 'timber', 1);
}

export function sparseForest(sketch: Sketch): void {
  const [startX, startY] = [sketch.size.x >> 2, half(sketch.size.y)];
  sketch.forEachColumn((x, y) => {
    // A thicket round the first flame, so that no seed leaves it stranded.
    const roll = Math.abs(x - startX) <= 1 && Math.abs(y - startY) <= 1 ? 0.5 : sketch.chance(x, y);
    sketch.put(x, y, 0, roll < 0.38 ? 'timber' : roll < 0.6 ? 'brush' : 'terrain');
  });
  sketch.ignite(startX, startY, 0);
}

export function buildingCluster(sketch: Sketch): void {
  const plotsInRow = Math.ceil(sketch.size.x / 7);
  sketch.forEachColumn((x, y) => {
    const [plotX, plotY, inX, inY] = [Math.floor(x / 7), Math.floor(y / 5), (x % 7) - 1, (y % 5) - 1];
    if (inX < 0 || inX > 4 || inY < 0 || inY > 2) {
      sketch.put(x, y, 0, sketch.chance(x, y) < 0.8 ? 'grass' : 'terrain');
      return;
    }
    const targetId = 1 + plotX + plotY * plotsInRow;
    const isWall = inX % 4 === 0 || inY !== 1;
    if (isWall || inX === 2) sketch.put(x, y, 0, isWall ? 'building' : 'storage', targetId);
    if (isWall) sketch.put(x, y, 1, 'building', targetId);
    sketch.put(x, y, 2, 'building', targetId);
  });
  sketch.ignite(1, 1, 0, 'building', 1);
}

interface Landscape {
  /** Cells between one hilltop and the next. */
  readonly hillScale: number;
  /** Layers that the hills leave free, for trees and smoke. */
  readonly headroom: number;
  readonly treeHeight: number;
}

/** Hills of grass, brush and woods, with rock and with lakes in the hollows. */
function landscape(sketch: Sketch, { hillScale, headroom, treeHeight }: Landscape): void {
  const relief = Math.max(1, Math.min(sketch.size.z - headroom, hillScale >> 1));
  const [startX, startY] = [sketch.size.x >> 3, half(sketch.size.y)];
  const elevationAt = (x: number, y: number): number => sketch.noise(x, y, hillScale, 1);
  const groundAt = (x: number, y: number): number => Math.floor(elevationAt(x, y) * relief);
  const coverAt = (x: number, y: number): SceneMaterial => {
    if (Math.abs(x - startX) <= 2 && Math.abs(y - startY) <= 2) return 'brush';
    if (elevationAt(x, y) < 0.15) return 'water';
    const growth = 0.75 * sketch.noise(x, y, half(hillScale), 2) + 0.25 * sketch.chance(x, y);
    return growth < 0.22 ? 'terrain' : growth < 0.5 ? 'grass' : growth < 0.68 ? 'brush' : 'timber';
  };
  sketch.forEachColumn((x, y) => {
    const cover = coverAt(x, y);
    const ground = cover === 'water' ? Math.floor(0.15 * relief) : groundAt(x, y);
    for (let z = 0; z < ground; z++) sketch.put(x, y, z, 'terrain');
    const height = cover === 'timber' ? 1 + Math.floor(sketch.chance(x, y, 3) * treeHeight) : 1;
    for (let z = ground; z < ground + height; z++) sketch.put(x, y, z, cover);
  });
  sketch.ignite(startX, startY, groundAt(startX, startY));
}

export function mixedTerrain(sketch: Sketch): void {
  landscape(sketch, { hillScale: 8, headroom: 3, treeHeight: 2 });
}

export function wildfire(sketch: Sketch): void {
  landscape(sketch, { hillScale: 40, headroom: 12, treeHeight: 4 });
}
