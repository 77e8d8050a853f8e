import { AtmosSimulation, realGases } from '@orrery/api';
import { Int3, Random } from '@orrery/maths';

export const CHUNK_SIZE: Int3 = { x: 16, y: 16, z: 16 };
export const CHUNK_VOXELS: number = 16 * 16 * 16;

const BLOCK = { x: 4, y: 4, z: 4 };
const CORNER = { x: 1, y: 1, z: 1 };

/** Each world takes as many as it needs from the start. All but the first two are traces. */
const GASES = [
  'oxygen',
  'carbon-dioxide',
  'nitrogen',
  'water-vapor',
  'methane',
  'hydrogen',
  'helium',
  'argon',
].map((name) => realGases.find((gas) => gas.name === name)!);

interface WorldOptions {
  readonly workers?: number;
  readonly gasCount?: number;
  readonly flat?: boolean;
}

function createChunks(counts: Int3, { workers, gasCount = 2, flat }: WorldOptions = {}): AtmosSimulation {
  const simulation = new AtmosSimulation({ flat, config: { gases: GASES.slice(0, gasCount) }, workers });
  for (let index = 0; index < counts.x * counts.y * counts.z; index++) {
    simulation.createChunk(Int3.fromIndex(index, counts));
  }
  return simulation;
}

/** Fills a box with blocks of unlike mixture, pressure and temperature, so that every rule has work on every face. */
function stir(simulation: AtmosSimulation, origin: Int3, size: Int3): void {
  const random = Random.create(1);
  const traces = Random.create(2);
  const counts = Int3.max(Int3.floorDiv(size, BLOCK), CORNER);
  for (let index = 0; index < counts.x * counts.y * counts.z; index++) {
    const min = Int3.add(origin, Int3.mul(Int3.fromIndex(index, counts), BLOCK));
    simulation.editBox({
      min,
      max: Int3.sub(Int3.add(min, BLOCK), CORNER),
      clearGas: true,
      gases: Array.from(simulation.config.gases, ({ id }) => ({
        gas: id,
        moles: id < 2 ? Random.float(random, 5, 40) : Random.float(traces, 0.005, 0.04),
      })),
      gasTemperature: Random.float(random, 200, 500),
    });
  }
}

export function createStirred(counts: Int3, options?: WorldOptions): AtmosSimulation {
  const simulation = createChunks(counts, options);
  stir(simulation, Int3.create(), Int3.mul(counts, simulation.chunkSize));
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
