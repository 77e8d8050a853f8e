import { AtmosWorld } from '@orrery/api';
import { PhysicsContext } from '@orrery/physics';
import { SandWorld } from '@orrery/sand';

/** Each makes a world that has been used, with the handles that a game would keep. */
const makers = {
  gas(workers) {
    const world = new AtmosWorld({ workers });
    const simulation = world.createSimulation();
    return { world, simulation, chunk: simulation.createChunk({ x: 0, y: 0 }) };
  },
  physics() {
    const world = new PhysicsContext();
    return { world, body: world.createBody({ shape: { type: 'sphere', radius: 1 } }) };
  },
  sand(workers) {
    const world = new SandWorld({ workers });
    world.setCell({ x: 0, y: 0, material: 'sand' });
    return { world };
  },
};

const kept = [];

function make(kind, workers) {
  const made = makers[kind](workers);
  made.world.tick();
  kept.push(made, made.world.captureCheckpoint());
  return made.world;
}

/** Creates and disposes more worlds than a browser has room for, and keeps them all. Returns their threads. */
export async function churn(kind, workers) {
  let threads;
  for (let i = 0; i < 140; i++) {
    const world = make(kind, workers);
    if (workers > 1) await world.whenWorkersStarted();
    threads = world.workerCount ?? 1;
    world.dispose();
  }
  return threads;
}

function fill(kind) {
  const worlds = [];
  try {
    while (worlds.length < 1000) worlds.push(make(kind, 1));
  } catch ({ code }) {
    worlds.pop().dispose();
    worlds.push(make(kind, 1));
    return code;
  } finally {
    for (const world of worlds) world.dispose();
  }
}

function inWorker(call) {
  const code = `import { churn } from '${import.meta.url}'; postMessage(await ${call}.catch(String));`;
  const url = URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
  return new Promise((resolve) => {
    new Worker(url, { type: 'module' }).onmessage = ({ data }) => resolve(data);
  });
}

export default async function runInPage(threadedKind) {
  if (threadedKind) return inWorker(`churn('${threadedKind}', 2)`);
  const results = {};
  for (const kind of Object.keys(makers)) results[kind] = [await churn(kind, 1), fill(kind)];
  return results;
}
