import { describe, expect, it } from 'vitest';
import { standardMaterials } from '../src/index.js';
import { createBox, placesOf, settle } from './support.js';

const materials = [
  ...standardMaterials,
  { name: 'steel', kind: 'solid', hardness: 50, palette: ['#808080'] },
] as const;

describe('a blast', () => {
  it('is stopped by a thin diagonal wall, unless it has the power', () => {
    const [spared, broken] = [undefined, 50].map((power) => {
      const { world, bounds } = createBox(60, 60, { materials });
      world.fillRect({ ...bounds, material: 'wood' });
      for (let i = -30; i < 30; i++) world.setCell({ x: i, y: 6 - i, material: 'steel' });
      const behind = () => placesOf(world, bounds, 'wood').filter(({ x, y }) => x + y > 6).length;
      const before = behind();
      world.explode({ x: 0, y: 0, radius: 15, power });
      expect(world.materialAt(-14, 0).name).toBe('empty');
      return before - behind();
    });
    expect(spared).toBe(0);
    expect(broken).toBeGreaterThan(150);
  });

  it.each([
    [undefined, 0.65],
    [1, 0],
  ])('in rock, with rubble %s, leaves %f of its circle empty, and settles', (rubble, share) => {
    const { world, bounds } = createBox(100, 100);
    world.fillRect({ ...bounds, material: 'stone' });
    const broken = world.explode({ x: 0, y: 0, radius: 20, rubble });
    settle(world, 600);
    const { empty, gravel } = world.countMaterials(bounds);
    expect(empty + gravel).toBe(broken);
    expect(empty / broken).toBeCloseTo(share, 1);
  });

  it('pushes walkers away, less from afar, and not through a wall', () => {
    const { world } = createBox(200, 60);
    world.fillRect({ x: -14, y: -30, width: 2, height: 60, material: 'stone' });
    const walkers = [4, 15, 40, -19].map((x) =>
      world.createBody({ x, y: -4, width: 4, height: 9, gravityScale: 0 }),
    );
    world.schedule({ tick: 9, key: 'explode', args: { x: 0, y: 0, radius: 10 } });
    expect(walkers[0].velocity.x).toBe(0);
    world.explode({ x: 0, y: 0, radius: 10, speed: 210 });
    expect(walkers.map(({ velocity }) => Math.round(velocity.x))).toEqual([170, 60, 0, 0]);
  });
});

it.each(['water', 'smoke'])('a particle lands even from a sealed room full of %s', (material) => {
  const { world, bounds } = createBox(90, 90);
  world.fillRect({ x: -35, y: -35, width: 70, height: 70, material: 'stone' });
  world.fillRect({ x: -20, y: -20, width: 40, height: 40, material });
  for (let i = 0; i < 5; i++) world.addParticle({ x: i, y: 10, material: 'sand' });
  settle(world);
  expect(world.countMaterials(bounds)).toMatchObject({ sand: 5, [material]: 1600, stone: 3300 });
});
