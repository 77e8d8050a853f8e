import { AtmosSimulation } from '@orrery/api';
import { Int3, Random } from '@orrery/maths';

export const CHUNK_SIZE: Int3 = { x: 16, y: 16, z: 16 };
export const CHUNK_VOXELS: number = 16 * 16 * 16;

const BLOCK = { x: 4, y: 4, z: 4 };
const CORNER = { x: 1, y: 1, z: 1 };

function createChunks(counts: Int3, workers: number = 1): AtmosSimulation {
  const gases = [
    { name: 'oxygen', molarHeatCapacity: 21.1 },
    { name: 'carbon-dioxide', molarHeatCapacity: 28.8 },
  ];
  const simulation = new AtmosSimulation({ chunkSize: CHUNK_SIZE, config: { gases }, workers });
  for (let index = 0; index < counts.x * counts.y * counts.z; index++) {
    simulation.createChunk(Int3.fromIndex(index, counts));
  }
  return simulation;
}

/** Fills a box with blocks of unlike mixture, pressure and temperature, so that every rule has work on every face. */
function stir(simulation: AtmosSimulation, origin: Int3, size: Int3): void {
  const random = Random.create(1);
  const counts = Int3.floorDiv(size, BLOCK);
  for (let index = 0; index < counts.x * counts.y * counts.z; index++) {
    const min = Int3.add(origin, Int3.mul(Int3.fromIndex(index, counts), BLOCK));
    simulation.editBox({
      min,
      max: Int3.sub(Int3.add(min, BLOCK), CORNER),
      clearGas: true,
      gases: { oxygen: Random.float(random, 5, 40), 'carbon-dioxide': Random.float(random, 5, 40) },
      gasTemperature: Random.float(random, 200, 500),
    });
  }
}

export function createStirred(counts: Int3, workers?: number): AtmosSimulation {
  const simulation = createChunks(counts, workers);
  stir(simulation, Int3.create(), Int3.mul(counts, CHUNK_SIZE));
  return simulation;
}

/** Still air that has gone to sleep, around one stirred chunk that is sealed by its own outermost voxels. */
export function createOneAwake(counts: Int3): AtmosSimulation {
  const simulation = createChunks(counts);
  const max = Int3.sub(Int3.mul(counts, CHUNK_SIZE), CORNER);
  const origin = Int3.mul(Int3.floorDiv(counts, { x: 2, y: 2, z: 2 }), CHUNK_SIZE);
  const far = Int3.sub(Int3.add(origin, CHUNK_SIZE), CORNER);
  simulation.editBox({ min: origin, max: far, classification: 'solid' });
  simulation.editBox({ min: Int3.create(), max, gases: { oxygen: 20, 'carbon-dioxide': 20 } });
  simulation.tick();
  simulation.editBox({ min: Int3.add(origin, CORNER), max: Int3.sub(far, CORNER), classification: 'open' });
  stir(simulation, origin, CHUNK_SIZE);
  return simulation;
}

/** A row is void if its worlds were not doing the work that it names. */
export function requireAwake(simulation: AtmosSimulation, count: number): void {
  if (simulation.awakeChunkCount === count) return;
  throw new Error(`${simulation.awakeChunkCount} chunks are awake, not ${count}.`);
}
