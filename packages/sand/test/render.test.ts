import { describe, expect, it } from 'vitest';
import { defineBiome, SandWorld, standardMaterials } from '../src/index.js';
import { SandRenderer } from '../src/render.js';
import { run, withCode } from './support.js';

const VIEW = { x: -64, y: -48, width: 128, height: 96 };
const materials = [
  ...standardMaterials,
  { name: 'slate', kind: 'solid', palette: ['#808080', '#204060'], noise: 0 },
  { name: 'grit', kind: 'solid', palette: ['#808080'], noise: 0.5 },
];
const lit = (ambient, direction = { x: 0, y: 1 }) =>
  defineBiome({ name: 'test', sky: '#204080', ambient, light: { color: '#ffffff', direction } });
const night = lit('#101010');

function create(options = {}) {
  const world = new SandWorld({ materials, ...options });
  const renderer = new SandRenderer(world);
  const slate = (rect, layer?) => world.fillRect({ ...rect, material: 'slate', color: 0, layer });
  return { world, renderer, slate, draw: (more = {}) => renderer.draw({ ...VIEW, ...more }) };
}

/** Under a background that reaches beyond the sun. */
function createCave(biome = night) {
  const cave = create({ biomeAt: () => biome });
  cave.slate({ x: -256, y: -256, width: 512, height: 512 }, 'background');
  return cave;
}

function pixelAt({ pixels, width, ...corner }, x, y) {
  const at = 4 * ((y - corner.y) * width + x - corner.x);
  return [...pixels.subarray(at, at + 4)];
}
const redAt = (picture, x, y) => pixelAt(picture, x, y)[0];
const countDifferences = (a, b) => a.pixels.reduce((sum, byte, at) => sum + +(byte !== b.pixels[at]), 0);

function createBusy() {
  const busy = create({
    bounds: { x: -200, y: -150, width: 400, height: 200 },
    reactions: undefined,
    materials: undefined,
  });
  const { world } = busy;
  world.fillRect({ x: -150, y: -20, width: 200, height: 70, material: 'brick', layer: 'background' });
  world.fillRect({ x: -200, y: 30, width: 400, height: 20, material: 'water' });
  world.fillCircle({ x: -70, y: -30, radius: 9, material: 'lava' });
  world.fillRect({ x: -90, y: 0, width: 100, height: 5, material: 'wood' });
  world.fillCircle({ x: 30, y: -40, radius: 14, material: 'sand' });
  world.explode({ x: 30, y: -40, radius: 7, fill: 'fire' });
  world.createBody({ x: 0, y: -20, width: 6, height: 10, walkSpeed: 20 });
  return busy;
}

describe('colour', () => {
  it('is the palette, darkened as each cell says, on the sky', () => {
    const { world, draw } = create({ biomeAt: () => night });
    world.setCell({ x: 0, y: 0, material: 'slate', color: 1 });
    world.fillRect({ x: 10, y: 0, width: 20, height: 1, material: 'grit' });
    const picture = draw({ light: false, edges: false });
    expect(pixelAt(picture, 0, 0)).toEqual([0x20, 0x40, 0x60, 255]);
    expect(pixelAt(picture, 5, 5)).toEqual([0x20, 0x40, 0x80, 255]);
    const columns = Array.from({ length: 20 }, (_, at) => 10 + at);
    const expected = columns.map((x) => 128 - 2 * ((world.getCell(x, 0) >> 14) & 63));
    expect(columns.map((x) => redAt(picture, x, 0))).toEqual(expected);
    expect(new Set(expected).size).toBeGreaterThan(5);
  });

  it('bevels edges smoothly, but not chunk seams', () => {
    const { slate, draw } = create();
    slate({ x: -20, y: -20, width: 40, height: 40 });
    const picture = draw({ light: false });
    const column = Array.from({ length: 40 }, (_, at) => redAt(picture, 0, at - 20));
    expect(column).toEqual(column.toSorted((a, b) => b - a));
    expect(column.slice(3, -3)).toEqual(Array(34).fill(128));
    expect(new Set(column).size).toBe(7);
  });

  it('leaves the sky clear on request, with true colours over it', () => {
    const { world, slate, draw } = create();
    slate({ x: 0, y: 0, width: 1, height: 1 });
    world.setCell({ x: 9, y: 0, material: 'glass' });
    const picture = draw({ sky: false, light: false, edges: false });
    expect([pixelAt(picture, 0, 0), pixelAt(picture, 5, 5)]).toEqual([
      [128, 128, 128, 255],
      [0, 0, 0, 0],
    ]);
    const [, , blue, alpha] = pixelAt(picture, 9, 0);
    expect([blue > 0xd8, alpha]).toEqual([true, 0x80]);
  });

  it('shows particles and bodies, unless told not to', () => {
    const { world, draw } = create({ biomeAt: () => night });
    world.addParticle({ x: 5, y: 5, material: 'sand' });
    world.createBody({ x: -20, y: 0, width: 6, height: 10 });
    const reds = (look) =>
      [
        [5, 5],
        [-18, 7],
      ].map(([x, y]) => redAt(draw({ light: false, ...look }), x, y) > 150);
    expect([reds({}), reds({ particles: false }), reds({ bodies: false })]).toEqual([
      [true, true],
      [false, true],
      [true, false],
    ]);
  });
});

describe('light', () => {
  it('multiplies: a lamp has a colour, fades with distance and casts shadows', () => {
    const { renderer, slate, draw } = createCave();
    slate({ x: 16, y: -16, width: 8, height: 32 });
    const dark = draw();
    const picture = draw({ lights: [{ x: 0, y: 0, radius: 60, color: '#ff0000' }] });
    const gain = (x) => redAt(picture, x, 0) - redAt(dark, x, 0);
    expect(gain(-8)).toBeGreaterThan(gain(-32));
    expect(gain(-32)).toBeGreaterThan(30);
    expect(gain(32)).toBeLessThan(3);
    expect(gain(-64)).toBe(0);
    expect(pixelAt(picture, -8, 0)[1]).toBe(pixelAt(dark, -8, 0)[1]);
    expect(renderer.lightAt(-8, 0).map((level) => level > 0.5)).toEqual([true, false, false]);
  });

  it('comes from glowing cells, also beyond the view', () => {
    const { world, draw } = createCave();
    const before = redAt(draw(), 60, 0);
    world.fillCircle({ x: 80, y: 0, radius: 6, material: 'lava' });
    expect(redAt(draw(), 60, 0)).toBeGreaterThan(before + 30);
  });

  it.each([0, 3000, 20_000])('shares a budget of %i samples, and keeps every lamp lit', (sampleBudget) => {
    const { draw } = createCave();
    const lights = Array.from({ length: 30 }, (_, at) => ({ x: 4 * at - 60, y: 0, radius: 60 }));
    const picture = draw({ lights, sampleBudget });
    expect(picture.sampleCount).toBeLessThanOrEqual(sampleBudget);
    expect(picture.sampleCount).toBeGreaterThanOrEqual(0.9 * sampleBudget);
    expect(picture.lightCount).toBe(30);
    expect(countDifferences(picture, draw({ lights }))).toBe(0);
  });

  it.each([-1, 1])('enters by a gap in the background, in the direction %i of the biome', (side) => {
    const { world, draw } = createCave(lit('#101010', { x: side, y: 1 }));
    world.fillCircle({ x: 0, y: -20, radius: 10, material: 'empty', layer: 'background' });
    const picture = draw();
    expect(redAt(picture, 32 * side, 12)).toBeGreaterThan(3 * redAt(picture, -32 * side, 12));
  });

  it('blends from one biome to the next', () => {
    const bright = lit('#f0f0f0');
    const { slate, renderer, draw } = create({ biomeAt: (x) => (x > 0 ? bright : night) });
    slate({ x: -256, y: -256, width: 512, height: 512 }, 'background');
    draw();
    const levels = [-20, 16, 50].map((x) => renderer.lightAt(x, 0)[0]);
    expect(levels).toEqual([0x10 / 255, 0.5, 0xf0 / 255].map((level) => expect.closeTo(level, 1)));
  });
});

describe('liquids', () => {
  function createPool() {
    const pool = create({ bounds: { x: -100, y: -60, width: 200, height: 90 } });
    pool.world.fillRect({ x: -100, y: 0, width: 200, height: 30, material: 'water' });
    return pool;
  }

  it('have a bright surface, and bend what is behind them', () => {
    const { world, draw } = createPool();
    world.fillRect({
      x: -100,
      y: 0,
      width: 200,
      height: 30,
      material: 'slate',
      color: 1,
      layer: 'background',
    });
    world.fillRect({ x: 0, y: 0, width: 100, height: 30, material: 'snow', layer: 'background' });
    const [still, moving] = [false, true].map((waves) => draw({ light: false, waves }));
    expect(redAt(still, -20, 0)).toBeGreaterThan(redAt(still, -20, 8) + 30);
    const edgesIn = (picture) =>
      new Set(
        Array.from({ length: 22 }, (_, at) => [-2, -1, 0, 1, 2].find((x) => redAt(picture, x, at + 6) > 58)),
      );
    expect([edgesIn(still).size, edgesIn(moving).size]).toEqual([1, 3]);
  });

  it('ripple outward from what falls in, and calm down', () => {
    const { world, draw } = createPool();
    world.createBody({ x: -4, y: -40, width: 8, height: 8 });
    while (!world.bodies[0].isInLiquid) world.tick();
    // A new renderer has heard no splash.
    const ripplesAt = (x) => {
      const view = { x, y: -4, width: 16, height: 8 };
      return countDifferences(draw(view), new SandRenderer(world).draw(view)) > 0;
    };
    run(world, 20);
    expect([ripplesAt(6), ripplesAt(30)]).toEqual([true, false]);
    run(world, 45);
    expect(ripplesAt(30)).toBe(true);
    run(world, 90);
    expect([ripplesAt(6), ripplesAt(30)]).toEqual([false, false]);
  });
});

describe('a renderer', () => {
  it('never changes the hash', () => {
    const { world, draw } = createBusy();
    const twin = createBusy();
    twin.renderer.dispose();
    for (let tick = 0; tick < 40; tick++) {
      if (tick % 4 === 0) draw({ x: 20 * tick - 400 });
      world.tick();
      twin.world.tick();
    }
    expect(world.computeStateHash()).toBe(twin.world.computeStateHash());
  });

  it('draws what a new one would, through ticks, pans, unloading and a restore', () => {
    const { world, draw } = createBusy();
    const start = world.captureCheckpoint();
    const path = [
      [0, 0],
      [0, 0],
      [-70, 3],
      [-131, -70],
      [10, -60],
      [75, 10],
      [900, 0],
      [-5, -1],
      [-5, -1],
    ];
    path.forEach(([x, y], step) => {
      if (step === 4) world.unloadChunks();
      if (step === 8) world.restoreCheckpoint(start);
      else run(world, 6);
      const view = { ...VIEW, x: x - 64, y: y - 48, waves: false, edges: step !== 5 };
      expect(countDifferences(draw(view), new SandRenderer(world).draw(view))).toBe(0);
    });
  });

  it('gives a place the same colour in any view', () => {
    const { world, draw } = createBusy();
    run(world, 50);
    const whole = draw({ ...world.bounds, sampleBudget: 1e7 });
    const part = draw({ x: -37, y: -29, width: 71, height: 66, sampleBudget: 1e7 });
    const gaps = Array.from({ length: 71 * 66 }, (_, at) => {
      const [x, y] = [(at % 71) - 37, Math.floor(at / 71) - 29];
      return Math.abs(redAt(whole, x, y) - redAt(part, x, y));
    });
    // Sums of light round differently.
    expect(Math.max(...gaps)).toBeLessThanOrEqual(2);
  });

  it('follows a restore that brings other materials, and draws at the end of the world', () => {
    const other = new SandWorld({
      materials: [{ name: 'red', kind: 'solid', palette: ['#ff0000'], noise: 0 }],
    });
    const corner = { x: -(2 ** 29), y: -(2 ** 29), width: 1, height: 1 };
    other.fillRect({ ...corner, material: 'red' });
    const { world, draw } = create();
    draw(corner);
    world.restoreCheckpoint(other.captureCheckpoint());
    const out = new Uint8ClampedArray(4);
    draw({ ...corner, light: false, edges: false, out });
    expect([...out]).toEqual([255, 0, 0, 255]);
  });

  it('refuses a bad view by name, and any after disposal', () => {
    const { renderer, draw } = create();
    expect(() => draw({ width: 0 })).toThrow('width');
    expect(() => draw({ width: 4000, height: 4000 })).toThrow(withCode('limit-exceeded'));
    expect(() => draw({ lights: [{ x: 0, y: 0, color: 'red' }] })).toThrow('lights[0].color');
    expect(() => draw({ out: new Uint8ClampedArray(4) })).toThrow('49152 bytes');
    renderer.dispose();
    expect(draw).toThrow(withCode('disposed'));
  });
});
