import { AtmosWorld, realGases } from '@orrery/api';
import { formatHash } from '@orrery/maths';

/** Runs a small blast, and reports the threads granted and the hash. */
export async function runBlast(workers) {
  const world = new AtmosWorld({ config: { gases: realGases }, workers });
  await world.whenWorkersStarted();
  const simulation = world.createSimulation();
  for (let x = 0; x < 8; x++) simulation.createChunk({ x, y: 0 });
  simulation.editBox({ min: { x: 0, y: 0 }, max: { x: 127, y: 15, z: 15 }, gases: { nitrogen: 40 } });
  simulation.addGas({ x: 64, y: 3 }, { gas: 'helium', moles: 9000, temperature: 2000 });
  for (let tick = 0; tick < 20; tick++) world.tick();
  const result = { threads: world.workerCount, hash: formatHash(world.computeStateHash()) };
  world.dispose();
  return result;
}

/** In a page: the blast on the main thread, and then in a worker. */
export default async function runInPage() {
  const code = `import { runBlast } from '${import.meta.url}'; postMessage(await runBlast(2));`;
  const worker = new Worker(URL.createObjectURL(new Blob([code], { type: 'text/javascript' })), {
    type: 'module',
  });
  const inWorker = new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message));
  });
  return { onMainThread: await runBlast(2), inWorker: await inWorker };
}
