import { ensureChromium } from '@orrery/chromium';
import { FireField, FireGrid, FireSimulation } from '../src/index.js';
import { requestNodeDevice } from '../src/node.js';

const driver = process.env.ORRERY_VULKAN_DRIVER || (await ensureChromium()).driver;
export const newDevice = () => requestNodeDevice({ driver });
export const device = await newDevice();

export const at = (x, y = 0, z = 0) => ({ x, y, z });

/** The same change for every cell of a box. */
export function fill(size, origin, extent, change) {
  return new FireGrid(size).cellsIn({ origin, size: extent }).map((cell) => ({ cell, ...change }));
}

export function createFire(size, changes = [], options = {}) {
  const field = FireField.create(size);
  FireField.edit(field, changes);
  return new FireSimulation({ device, field, ...options });
}

export async function run(fire, ticks = 1, afterTick = () => {}) {
  for (let i = 0; i < ticks; i++) {
    await fire.whenReady();
    fire.tick();
    afterTick(fire);
  }
  return fire;
}

/** Returns the tick at which `isDone` first holds, or Infinity if the fire goes idle before. */
export async function runUntil(fire, isDone) {
  while (!isDone(fire)) {
    if (fire.isIdle) return Infinity;
    if (fire.tickCount > 3000) throw new Error('The fire never went idle.');
    await run(fire);
  }
  return fire.tickCount;
}

export const burnOut = (fire) => runUntil(fire, () => fire.isIdle);

export function cellsOf(fire) {
  return Array.from({ length: fire.grid.cellCount }, (_, cell) => ({
    ...fire.getCell(cell),
    ...fire.grid.positionOf(cell),
  }));
}

export const totalOf = (cells, name) => cells.reduce((sum, cell) => sum + cell[name], 0);

/** The four channels of one texel. */
export async function readTexel(texture, { x, y, z }) {
  const buffer = device.createBuffer({ size: 4, usage: 9 });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture, origin: [x, y, z] }, { buffer }, [1, 1, 1]);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(1);
  const texel = [...new Uint8Array(buffer.getMappedRange())];
  buffer.destroy();
  return texel;
}
