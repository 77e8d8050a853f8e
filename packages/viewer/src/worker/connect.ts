import { OrreryError } from '@orrery/runtime/engine';
import type { WorkbenchRequest } from '@orrery/workbench/core';
import { proxy, wrap } from 'comlink';
import type { Connection, LogListener } from '../session/connection.js';
import type { Remote } from './main.js';

/** Starts a workbench with the standard plug-ins in a worker. It rejects if no worker can start. */
export async function connectToWorker(onLog: LogListener): Promise<Connection> {
  const { workerSource } = await import('../generated/worker-source.js');
  const url = URL.createObjectURL(new Blob([workerSource], { type: 'text/javascript' }));
  const worker = new Worker(url, { type: 'module', name: 'Orrery workbench' });
  const remote = wrap<Remote>(worker);
  await new Promise((resolve, reject) => {
    worker.onerror = reject;
    remote.listen(proxy(onLog)).then(resolve, reject);
  }).finally(() => URL.revokeObjectURL(url));

  /** How to reject each call that is under way, since a terminated worker answers none. */
  const waiting = new Set<(error: Error) => void>();
  let ending: Error | undefined;

  async function run(request: WorkbenchRequest): Promise<unknown> {
    if (ending) throw ending;
    const { result, failure } = await new Promise<Awaited<ReturnType<Remote['run']>>>((resolve, reject) => {
      waiting.add(reject);
      void remote
        .run(request)
        .then(resolve, reject)
        .then(() => waiting.delete(reject));
    });
    if (!failure) return result;
    const { code, operation, problem, ...place } = failure;
    throw new OrreryError(code, operation, problem, place);
  }

  function dispose(): void {
    ending = new OrreryError('disposed', 'run', 'this viewer has been disposed. Mount a new one.');
    worker.terminate();
    for (const reject of waiting) reject(ending);
  }

  return { run: run as Connection['run'], isInWorker: true, dispose };
}
