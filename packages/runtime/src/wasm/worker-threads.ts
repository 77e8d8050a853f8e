import type { WasmMemory, WasmModule } from './platform.js';

// Indexes into the Int32Array through which a pool and its workers talk.
/** Rises with each batch. Idle workers wait on it. */
export const EPOCH = 0;
export const PHASE = 1;
export const ARGUMENT = 2;
export const JOB_COUNT = 3;
export const FAILED = 4;
export const STOPPED = 5;
/** Counts down as jobs are claimed. The counters that change often have cache lines of their own. */
export const UNCLAIMED = 16;
export const FINISHED = 32;
export const CONTROL_LENGTH = 48;
/** How often a thread looks again before it sleeps. Phases follow each other faster than a sleeper wakes. */
export const SPINS = 20_000;

interface WorkerSetup {
  readonly module: WasmModule;
  readonly memory: WasmMemory;
  readonly control: Int32Array;
  readonly thread: number;
}

export interface WorkerThread {
  /** Settles when the worker can take jobs, or has died. */
  readonly started: Promise<void>;
  stop(): void;
}

// Text rather than a module, so that no bundler has to find, copy or rewrite a worker file.
const workerLoop = (): string => `
function work({ module, memory, control, thread }, announce) {
  try {
    const host = new Proxy({}, { get: (_, name) => () => { throw new Error('A job called ' + name); } });
    const { runJob } = new WebAssembly.Instance(module, { env: { memory }, host }).exports;
    announce();
    for (;;) {
      const epoch = Atomics.load(control, ${EPOCH});
      if (Atomics.load(control, ${STOPPED})) return;
      for (let left; (left = Atomics.sub(control, ${UNCLAIMED}, 1)) > 0; ) {
        const count = Atomics.load(control, ${JOB_COUNT});
        runJob(Atomics.load(control, ${PHASE}), Atomics.load(control, ${ARGUMENT}), count - left, thread);
        if (Atomics.add(control, ${FINISHED}, 1) === count - 1) Atomics.notify(control, ${FINISHED});
      }
      for (let spin = 0; spin < ${SPINS} && Atomics.load(control, ${EPOCH}) === epoch; spin++);
      Atomics.wait(control, ${EPOCH}, epoch);
    }
  } finally {
    Atomics.store(control, ${FAILED}, 1);
    Atomics.notify(control, ${FINISHED});
  }
}`;

interface NodeWorker {
  on(event: string, listener: () => void): void;
  unref(): void;
  terminate(): unknown;
}

interface PageWorker {
  onmessage: (() => void) | null;
  onerror: (() => void) | null;
  postMessage(message: unknown): void;
  terminate(): void;
}

interface Host {
  process?: { getBuiltinModule?(id: string): { Worker: new (code: string, options: object) => NodeWorker } };
  Worker?: new (url: string) => PageWorker;
  Blob: new (parts: string[], options: object) => object;
  URL: { createObjectURL(blob: object): string; revokeObjectURL(url: string): void };
}

const host = globalThis as unknown as Host;

export function canStartWorkers(): boolean {
  return host.process?.getBuiltinModule !== undefined || host.Worker !== undefined;
}

function startInNode(setup: WorkerSetup, onDeath: () => void): WorkerThread {
  const { Worker } = host.process!.getBuiltinModule!('node:worker_threads');
  const code = `${workerLoop()}
    const { parentPort, workerData } = process.getBuiltinModule('node:worker_threads');
    work(workerData, () => parentPort.postMessage('started'));`;
  const worker = new Worker(code, { eval: true, workerData: setup, execArgv: [] });
  worker.on('error', onDeath);
  worker.on('exit', onDeath);
  const started = new Promise<void>((resolve) => {
    worker.on('message', resolve);
    worker.on('exit', resolve);
  });
  // It holds the process only while it starts, so that waiting for that works and an idle pool lets Node exit.
  void started.then(() => worker.unref());
  return { started, stop: () => void worker.terminate() };
}

function startInPage(setup: WorkerSetup, onDeath: () => void): WorkerThread {
  const code = `${workerLoop()}\nonmessage = ({ data }) => work(data, () => postMessage('started'));`;
  const url = host.URL.createObjectURL(new host.Blob([code], { type: 'text/javascript' }));
  const worker = new host.Worker!(url);
  const started = new Promise<void>((resolve) => {
    worker.onmessage = () => resolve();
    worker.onerror = () => {
      onDeath();
      resolve();
    };
  });
  void started.then(() => host.URL.revokeObjectURL(url));
  worker.postMessage(setup);
  return { started, stop: () => worker.terminate() };
}

export function startWorker(setup: WorkerSetup, onDeath: () => void): WorkerThread {
  return host.process?.getBuiltinModule ? startInNode(setup, onDeath) : startInPage(setup, onDeath);
}
