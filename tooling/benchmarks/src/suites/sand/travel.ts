import { ok, strictEqual } from 'node:assert';
import { createNoise, definePass, SandWorld } from '@orrery/sand';
import { collectGarbage } from '../../garbage.js';
import type { Row } from '../../measure.js';

const SAMPLE_TICKS = 125;

const hills = createNoise({ seed: 1, scale: 200, octaves: 2 });
const groundAt = (x: number): number => Math.round(40 * hills(x));
const ground = definePass({
  key: 'ground',
  version: 1,
  generate(canvas) {
    for (let x = canvas.x; x < canvas.x + canvas.width; x++) {
      for (let y = Math.max(canvas.y, groundAt(x)); y < canvas.y + canvas.height; y++)
        canvas.set(x, y, 'stone');
    }
  },
});

/** What Node says that the process holds: its heap, and outside that its buffers and WebAssembly memories. */
function mebibytesHeld(): number {
  // Buffers are freed one collection after they die.
  collectGarbage();
  collectGarbage();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 2 ** 20;
}

/** Walks a body to each distance in turn, and returns the most memory that the process held on the way to each. */
function walk(world: SandWorld, distances: readonly number[]): number[] {
  const body = world.createBody({ x: 0, y: groundAt(0) - 30, width: 8, height: 16, walkSpeed: 480 });
  return distances.map((distance) => {
    let peak = 0;
    while (body.x < distance) {
      world.requestChunks({ key: 'walker', x: Math.floor(body.x) - 160, y: -100, width: 320, height: 200 });
      world.tick();
      if (world.tickCount % SAMPLE_TICKS === 0) peak = Math.max(peak, mebibytesHeld());
      ok(world.tickCount < 50_000, 'the body is stuck');
    }
    return peak;
  });
}

export function travel(): Omit<Row, 'name'> {
  // A first walk, so that compiled code is not counted as the world's. Its world is held to the end.
  const first = new SandWorld({ passes: [ground] });
  walk(first, [10_000]);
  const before = mebibytesHeld();
  const world = new SandWorld({ passes: [ground] });
  const [baseline, ours] = walk(world, [10_000, 100_000]).map((peak) => peak - before) as [number, number];
  for (const each of [first, world]) strictEqual(each.stats.changedChunks, 0);
  return {
    unit: "MiB of the process's growth at most, up to 100,000 cells",
    ours,
    baseline,
    baselineName: 'the first 10,000 cells',
    target: 1.1,
    details: { "MiB by the world's own count, at the end": world.stats.memoryBytes / 2 ** 20 },
  };
}
