import { expect } from 'vitest';
import { type SandRect, SandWorld, type SandWorldOptions } from '../src/index.js';

/** A box without reactions, placed so that chunk seams cross it on both axes. */
export function createBox(width: number, height: number, options: SandWorldOptions = {}) {
  const bounds = { x: -(width >> 1), y: -(height >> 1), width, height };
  return { world: new SandWorld({ bounds, reactions: [], ...options }), bounds };
}

export function run(world: SandWorld, ticks: number): void {
  for (let i = 0; i < ticks; i++) world.tick();
}

/** Returns the ticks that it took. */
export function settle(world: SandWorld, limit = 5000): number {
  const start = world.tickCount;
  while (!world.isSettled) {
    if (world.tickCount - start >= limit) throw new Error(`Still awake after ${limit} ticks.`);
    world.tick();
  }
  return world.tickCount - start;
}

export function placesOf(world: SandWorld, rect: SandRect, material: string) {
  const places: { x: number; y: number }[] = [];
  world.forEachCell(rect, (x, y, { name }) => {
    if (name === material) places.push({ x, y });
  });
  return places;
}

/** The number of a material's cells in each column. */
export function depthsOf(world: SandWorld, rect: SandRect, material: string): number[] {
  const depths = new Array(rect.width).fill(0);
  for (const { x } of placesOf(world, rect, material)) depths[x - rect.x]++;
  return depths;
}

export const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

export const withCode = (code: string) => expect.objectContaining({ code });
