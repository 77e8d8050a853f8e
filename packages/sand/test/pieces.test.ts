import { expect, it } from 'vitest';
import { SandRenderer } from '../src/render.js';
import { createBox, placesOf, run, withCode } from './support.js';

const block = (width: number, height: number, material = 'wood') => ({
  width,
  height,
  materials: ['empty', material],
  cells: new Array(width * height).fill(1),
});

it('a piece keeps every cell at every angle, each near its true place and with no hole between', () => {
  const { world, bounds } = createBox(80, 80);
  const id = world.pieces.create({ x: 0, y: 0, blueprint: block(40, 12) });
  for (let angle = -3.2; angle < 3.2; angle += 0.13) {
    world.pieces.move([{ id, x: 0.3, y: -0.2, angle }]);
    expect(world.countMaterials(bounds).wood).toBe(480);
    const wrong: unknown[] = [];
    world.forEachCell(bounds, (x, y, { name }) => {
      const [dx, dy, cos, sin] = [x + 0.2, y + 0.7, Math.cos(angle), Math.sin(angle)];
      const outside = Math.max(Math.abs(cos * dx + sin * dy) - 20, Math.abs(cos * dy - sin * dx) - 6);
      if (name === 'wood' ? outside > 2 : outside < -2) wrong.push({ x, y, angle });
    });
    expect(wrong).toEqual([]);
  }
});

it('a piece hides the cells that meet ground, counts them, and shows them again', () => {
  const { world, bounds } = createBox(40, 40);
  world.fillRect({ ...bounds, y: 0, material: 'sand' });
  const id = world.pieces.create({ x: 0, y: 0, blueprint: block(4, 4) });
  const counts = (particles: boolean) => world.countMaterials({ ...bounds, particles });
  expect([counts(false).wood, counts(true).wood, counts(false).sand]).toEqual([8, 16, 800]);
  world.pieces.move([{ id, x: 0, y: -9, angle: 0 }]);
  expect([counts(false).wood, counts(true).wood, world.pieces.rejoin(id)]).toEqual([16, 16, false]);
  world.pieces.move([{ id, x: 0, y: -2, angle: 0 }]);
  expect([world.pieces.rejoin(id), world.stats.pieces, counts(false).wood]).toEqual([true, 0, 16]);
});

it('sand on a piece is no ground, and sand beside it is', () => {
  const { world } = createBox(40, 40);
  world.pieces.create({ x: 0, y: 15, blueprint: block(20, 2) });
  for (const x of [0, 15]) world.setCell({ x, y: 10, material: 'sand' });
  run(world, 60);
  const grains = placesOf(world, world.bounds!, 'sand');
  expect(grains.map((at) => [at.y, world.readGround({ ...at, width: 1, height: 1 })[0]])).toEqual([
    [13, 0],
    [19, 1],
  ]);
  expect(world.readGround({ x: 0, y: 15, width: 1, height: 1 })[0]).toBe(0);
});

it('a restore touches only the pieces that differ, and refuses a damaged one', () => {
  const { world } = createBox(60, 60);
  const [id] = [-9, 9].map((x) => world.pieces.create({ x, y: 0, blueprint: block(4, 4) }));
  const blocksOf = ({ blocks }) => blocks.filter(({ key }) => key.startsWith('piece '));
  const start = world.captureCheckpoint();
  world.pieces.move([{ id, x: -9, y: 9, angle: 1 }]);
  expect(blocksOf(world.captureCheckpoint()).map((each, i) => each === blocksOf(start)[i])).toEqual([
    false,
    true,
  ]);
  const damaged = structuredClone(start);
  blocksOf(damaged)[0].fields.cells[3] = world.getMaterial('water')!.id;
  expect(() => world.restoreCheckpoint(damaged)).toThrow(withCode('invalid-checkpoint'));
  world.restoreCheckpoint(start);
  expect(world.pieces.get(id)).toMatchObject({ x: -9, y: 0, angle: 0 });
});

it('refuses a piece of liquid, of nothing, or of too much', () => {
  const create = (blueprint) => () => createBox(9, 9).world.pieces.create({ x: 0, y: 0, blueprint });
  expect(create(block(2, 2, 'water'))).toThrow('made of solids');
  expect(create(block(2, 2, 'empty'))).toThrow('no cell');
  expect(create(block(200, 200))).toThrow(withCode('limit-exceeded'));
});

it('the renderer draws pieces, obstacles unless told not to, and hot cells glowing', () => {
  const { world, bounds } = createBox(40, 40);
  const renderer = new SandRenderer(world);
  const colorAt = (x: number, look = {}) => {
    const at = 4 * (20 * 40 + 20 + x);
    return [...renderer.draw({ ...bounds, sky: false, light: false, ...look }).pixels.subarray(at, at + 4)];
  };
  world.pieces.create({ x: -10, y: 0, blueprint: block(6, 6, 'stone'), angle: 0.5 });
  world.pieces.create({ x: 10, y: 0, mask: { width: 6, height: 6, cells: block(6, 6).cells } });
  expect([colorAt(-10)[3], colorAt(10)[3], colorAt(10, { bodies: false })[3]]).toEqual([255, 255, 0]);
  const cold = colorAt(-10);
  world.setTemperature({ x: -10, y: 0, radius: 2, temperature: 700 });
  const [red, , blue] = colorAt(-10);
  expect(red).toBeGreaterThan(blue + 120);
  expect(colorAt(-10, { heat: false })).toEqual(cold);
});
