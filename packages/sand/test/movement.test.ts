import { describe, expect, it } from 'vitest';
import { Random, SandCell, SandWorld, standardMaterials } from '../src/index.js';
import { createBox, depthsOf, mean, placesOf, run, settle } from './support.js';

const heavyGas = { name: 'choke', kind: 'gas', density: 3, palette: ['#808080'] } as const;
const materials = [...standardMaterials, heavyGas];
const scattered = [
  'sand',
  'soil',
  'gravel',
  'ash',
  'snow',
  'water',
  'oil',
  'lava',
  'smoke',
  'steam',
  'choke',
  'stone',
];

function createJumble(seed: number, maxChunksPerTick: number | null) {
  const { world, bounds } = createBox(150, 140, {
    seed,
    materials,
    wind: (seed % 3) / 2 - 0.5,
    maxChunksPerTick,
  });
  const random = Random.create(seed);
  const point = () => ({ x: Random.int(random, -75, 75), y: Random.int(random, -70, 70) });
  for (const material of scattered)
    world.fillCircle({ ...point(), radius: Random.int(random, 4, 18), material });
  for (let i = 0; i < 4; i++) world.drawLine({ from: point(), to: point(), material: 'stone' });
  return { world, bounds, point };
}

describe('random scenes', () => {
  it.each(Array.from({ length: Number(process.env.ORRERY_SEEDS ?? 8) }, (_, seed) => seed))(
    'keep every cell, come to rest, and leave nothing that could move (seed %i)',
    (seed) => {
      const { world, bounds, point } = createJumble(seed, seed % 2 ? 5 : null);
      const count = () => ({ ...world.countMaterials({ ...bounds, particles: true }), empty: 0 });
      const counts = count();
      for (let round = 0; round < 6; round++) {
        world.throwCells({ ...point(), width: 14, height: 14, velocity: { x: 40, y: -200 }, scatter: 150 });
        run(world, 15);
        expect(count()).toEqual(counts);
      }
      while (!world.isSettled && world.tickCount < 20_000) world.tick();
      expect(world.stats.awakeChunks).toBe(0);
      expect(count()).toEqual(counts);

      const hanging: unknown[] = [];
      world.forEachCell(bounds, (x, y, { kind, density }) => {
        if (kind !== 'powder' && kind !== 'liquid') return;
        const under = world.materialAt(x, y + 1);
        const isHeld =
          under.kind === 'solid' || (kind === 'powder' && under.kind === kind) || under.density >= density;
        if (!isHeld || SandCell.isMoving(world.getCell(x, y))) hanging.push({ x, y });
      });
      expect(hanging).toEqual([]);

      const asleep = world.readRegion(bounds);
      world.setMaxChunksPerTick(null);
      world.requestChunks({ key: 'all', ...bounds });
      world.tick();
      expect(world.stats.steppedChunks).toBe(16);
      expect(world.stats.awakeChunks).toBe(0);
      expect(Buffer.from(world.readRegion(bounds).buffer).equals(Buffer.from(asleep.buffer))).toBe(true);
    },
  );
});

describe('a centred pour', () => {
  /** How far the centre of mass ends up from the spout, in cells, for each seed. */
  function offsetsOf(material: string, center: number, spout: number, wind = 0) {
    return Array.from({ length: 100 }, (_, seed) => {
      const width = 96 + spout;
      const bounds = { x: center - (width >> 1), y: 0, width, height: 40 };
      const world = new SandWorld({ seed, bounds, reactions: [], wind });
      for (let tick = 0; tick < 80; tick++) {
        world.fillRect({
          x: center - (spout >> 1),
          y: 20,
          width: spout,
          height: 1,
          material,
          replace: 'empty',
        });
        world.tick();
      }
      const cells = world.readRegion(bounds);
      return mean([...cells.keys()].filter((i) => cells[i] !== 0).map((i) => (i % width) - (width - 1) / 2));
    });
  }

  /** In standard errors. Seeds scatter, so a fixed distance would either miss a bias or fail by chance. */
  function biasOf(offsets: number[]) {
    const average = mean(offsets);
    return (
      Math.abs(average) / Math.sqrt(mean(offsets.map((offset) => (offset - average) ** 2)) / offsets.length)
    );
  }

  it.each([
    ['sand', 0, 5, 1],
    ['sand', 21, 1, 1.5],
    ['water', 0, 5, 5],
    ['water', 0, 4, 5],
    ['water', 21, 5, 5],
    ['smoke', 0, 5, 3],
  ])(
    'of %s at x = %i, %i wide, favours no side and strays less than %f cells',
    (material, center, spout, limit) => {
      const offsets = offsetsOf(material, center, spout);
      expect(biasOf(offsets)).toBeLessThan(3.5);
      expect(Math.max(...offsets.map(Math.abs))).toBeLessThan(limit);
    },
  );

  it('is told apart from one in a light wind', () => {
    expect(biasOf(offsetsOf('smoke', 0, 5, 0.2))).toBeGreaterThan(3.5);
  });
});

describe('liquids', () => {
  it.each([
    [100, 250],
    [256, 500],
    [900, 2000],
  ])('level a pool %i wide to within one cell, and sleep', (width, limit) => {
    const { world, bounds } = createBox(width, 80);
    world.fillRect({ ...bounds, width: 50, material: 'water' });
    settle(world, limit);
    const depths = depthsOf(world, bounds, 'water');
    expect(Math.max(...depths) - Math.min(...depths)).toBeLessThanOrEqual(1);
  });

  it('drain through a hole opened long after they slept', () => {
    const { world, bounds } = createBox(200, 100);
    world.fillRect({ x: -100, y: 0, width: 200, height: 2, material: 'stone' });
    world.fillRect({ x: -100, y: -10, width: 200, height: 10, material: 'water' });
    settle(world);
    world.fillRect({ x: 70, y: 0, width: 4, height: 2, material: 'empty' });
    settle(world);
    expect(Math.max(...depthsOf(world, { ...bounds, height: 50 }, 'water'))).toBeLessThanOrEqual(1);
  });

  it('sort by density: oil floats and sand sinks', () => {
    const { world, bounds } = createBox(60, 100);
    const layers = ['oil', 'water', 'sand'];
    for (const [i, material] of layers.entries())
      world.fillRect({ x: -30, y: 40 - 10 * i, width: 60, height: 10, material });
    settle(world);
    const heights = layers.map((material) => mean(placesOf(world, bounds, material).map(({ y }) => y)));
    expect(heights).toEqual(heights.toSorted((a, b) => a - b));
    const lowestOil = Math.max(...placesOf(world, bounds, 'oil').map(({ y }) => y));
    expect(lowestOil).toBeLessThanOrEqual(
      Math.min(...placesOf(world, bounds, 'water').map(({ y }) => y)) + 1,
    );
  });

  it('pour off a ledge, and are not dammed by their own fall', () => {
    const { world, bounds } = createBox(120, 160);
    world.fillRect({ x: -60, y: -30, width: 40, height: 2, material: 'stone' });
    world.fillRect({ x: -60, y: -60, width: 40, height: 30, material: 'lava' });
    // A curtain one cell thick could carry off only 300 in this time.
    run(world, 150);
    expect(world.countMaterials({ ...bounds, height: 50 }).lava).toBeLessThan(1200 / 2);
  });

  it('do not leak through a diagonal line', () => {
    const { world } = createBox(64, 64);
    world.drawLine({ from: { x: -32, y: -20 }, to: { x: 31, y: 25 }, material: 'stone' });
    const poured = world.fillRect({ x: 0, y: -30, width: 20, height: 15, material: 'water' });
    settle(world);
    world.floodFill({ x: -32, y: 31, material: 'wood' });
    const water = placesOf(world, world.bounds!, 'water');
    expect(water).toHaveLength(poured);
    expect(water.filter(({ x, y }) => y > -20 + ((x + 32) * 45) / 63)).toEqual([]);
  });
});

describe('powders and gases', () => {
  it('pile more steeply with steepness', () => {
    const heightOf = (material: string) => {
      const { world, bounds } = createBox(120, 100);
      for (let tick = 0; tick < 400; tick++) {
        world.setCell({ x: 0, y: -10, material });
        world.tick();
      }
      settle(world);
      return Math.max(...depthsOf(world, bounds, material));
    };
    expect(heightOf('sand')).toBeLessThanOrEqual(21);
    expect(heightOf('soil')).toBeGreaterThan(24);
  });

  it('fall together across seams at their top speed, apart only by their head starts', () => {
    const world = new SandWorld();
    world.fillRect({ x: -5, y: -5, width: 10, height: 10, material: 'sand' });
    run(world, 20);
    const top = () => placesOf(world, { x: -5, y: 0, width: 10, height: 400 }, 'sand');
    const before = top()[0].y;
    run(world, 30);
    expect(top()[0].y - before).toBe(120);
    expect(top().at(-1)!.y - top()[0].y).toBeLessThanOrEqual(9 + 9);
  });

  it('rise or sink by their weight against air, and bubble up through water', () => {
    const { world, bounds } = createBox(40, 100, { materials });
    world.fillRect({ x: -20, y: 30, width: 40, height: 20, material: 'water' });
    world.fillRect({ x: -4, y: 42, width: 8, height: 5, material: 'steam' });
    world.fillRect({ x: -4, y: -50, width: 8, height: 5, material: 'choke' });
    settle(world);
    expect(placesOf(world, bounds, 'steam').every(({ y }) => y < -46)).toBe(true);
    expect(placesOf(world, bounds, 'choke').every(({ y }) => y > 26 && y < 33)).toBe(true);
  });

  it.each([0.5, -0.5])('drift in a wind of %f by their windage', (wind) => {
    const driftOf = (material: string) => {
      const { world, bounds } = createBox(200, 200, { wind });
      world.fillRect({ x: -2, y: 0, width: 5, height: 1, material });
      run(world, 25);
      return mean(placesOf(world, bounds, material).map(({ x }) => x)) * Math.sign(wind);
    };
    expect(driftOf('snow')).toBeGreaterThan(8);
    expect(driftOf('smoke')).toBeGreaterThan(8);
    expect(driftOf('gravel')).toBeCloseTo(0);
  });
});
