import { Random, SandWorld, standardMaterials, standardReactions } from '@orrery/sand';
import { describe, expect, it } from 'vitest';
import { ScalarSand } from './scalar-sand.js';

const materials = [
  ...standardMaterials,
  { name: 'choke', kind: 'gas', density: 3, windage: 0.3, palette: ['#808080'] },
  {
    name: 'shot',
    kind: 'powder',
    density: 9000,
    fallSpeed: 8,
    steepness: 3,
    spread: 9,
    palette: ['#808080'],
  },
  { name: 'ether', kind: 'liquid', density: 60, fallSpeed: 7, spread: 16, windage: 1, palette: ['#808080'] },
] as const;
const reactions = [
  ...standardReactions,
  { material: 'soil', touching: 'empty', becomes: 'brick', chance: 0.002, keepsAwake: false },
];

function createJumble(seed: number, workers = 1): SandWorld {
  const random = Random.create(seed);
  const bounds = { x: Random.int(random, -200, 0), y: Random.int(random, -200, 0), width: 210, height: 190 };
  const world = new SandWorld({
    seed,
    bounds,
    materials,
    reactions,
    workers,
    wind: [0, 0.7, -0.4][seed % 3],
  });
  const point = () => ({
    x: bounds.x + Random.int(random, 0, 210),
    y: bounds.y + Random.int(random, 0, 190),
  });
  for (const { name } of [...materials, ...materials.slice(12)]) {
    world.fillCircle({ ...point(), radius: Random.int(random, 3, 24), material: name });
  }
  return world;
}

describe('the kernel', () => {
  it.each(Array.from({ length: Number(process.env.ORRERY_SEEDS ?? 3) }, (_, seed) => seed))(
    'agrees bit for bit with the scalar statement of the rules (seed %i)',
    (seed) => {
      const world = createJumble(seed);
      const scalar = new ScalarSand(world);
      const start = world.countMaterials(world.bounds!);
      for (let tick = 1; tick <= 300; tick++) {
        world.tick();
        scalar.tick();
        if (tick % 20 === 1) expect(scalar.findDifference(world)).toBeUndefined();
      }
      expect(scalar.findDifference(world)).toBeUndefined();
      expect(world.countMaterials(world.bounds!)).not.toEqual(start);
      world.setCell({ x: world.bounds!.x, y: world.bounds!.y, material: 'glass' });
      expect(scalar.findDifference(world)).toContain('should be');
    },
  );

  it('gives the same hashes and events with one, two and three workers', async () => {
    const runs = [];
    for (const workers of [1, 2, 3]) {
      const world = createJumble(1, workers);
      await world.whenWorkersStarted();
      expect(world.workerCount).toBe(workers);
      const log: unknown[] = [];
      world.onReaction((event) => log.push(event));
      world.onSplash((splash) => log.push(splash));
      for (let tick = 0; tick < 150; tick++) {
        world.tick();
        if (tick % 10 === 0) log.push(world.computeStateHash());
      }
      world.dispose();
      runs.push(log);
    }
    expect(runs[0].length).toBeGreaterThan(30);
    expect(runs[1]).toEqual(runs[0]);
    expect(runs[2]).toEqual(runs[0]);
  });
});
