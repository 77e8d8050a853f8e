import { OrreryError } from '@orrery/runtime/engine';
import type { LogEntry, Workbench, WorkbenchOptions } from '@orrery/workbench';
import { findGpuProblem, requestGpuDevice } from '../worker/gpu.js';
import type { Call, Reply } from '../worker/messages.js';

/** A workbench, wherever it runs. */
export interface Connection {
  readonly run: Workbench['run'];
  readonly isInWorker: boolean;
  /** Why fire cannot run, if it cannot. */
  readonly gpuProblem: string | undefined;
  dispose(): void;
}

type LogListener = (entry: LogEntry) => void;

/** For worlds and games, which are code and cannot be sent to a worker. */
export async function connectHere(options: WorkbenchOptions, onLog: LogListener): Promise<Connection> {
  const { Workbench } = await import('@orrery/workbench');
  const workbench = new Workbench({ ...options, requestDevice: options.requestDevice ?? requestGpuDevice });
  workbench.onLog(onLog);
  return {
    run: (request) => workbench.run(request),
    isInWorker: false,
    gpuProblem: options.requestDevice || options.simulation ? undefined : await findGpuProblem(),
    dispose: () => void workbench.dispose(),
  };
}

async function connectToWorker(onLog: LogListener): Promise<Connection> {
  const { workerSource } = await import('../generated/worker-source.js');
  const url = URL.createObjectURL(new Blob([workerSource], { type: 'text/javascript' }));
  const worker = new Worker(url, { type: 'module', name: 'Orrery workbench' });
  const calls = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  let nextId = 0;
  let ending: Error | undefined;

  function dispose(): void {
    ending = new OrreryError('disposed', 'run', 'this viewer has been disposed. Mount a new one.');
    worker.terminate();
    for (const { reject } of calls.values()) reject(ending);
    calls.clear();
  }

  const run: Connection['run'] = (request) =>
    new Promise((resolve, reject) => {
      if (ending) throw ending;
      worker.postMessage({ id: nextId, request } as Call);
      calls.set(nextId++, { resolve, reject });
    });

  const gpuProblem = await new Promise<string | undefined>((resolve, reject) => {
    worker.onerror = reject;
    worker.onmessage = ({ data: reply }: MessageEvent<Reply>) => {
      if (reply.type === 'ready') return resolve(reply.gpuProblem);
      if (reply.type === 'log') return onLog(reply.entry);
      const call = calls.get(reply.id);
      calls.delete(reply.id);
      if (reply.type === 'result') return call?.resolve(reply.result as never);
      // Its message names the operation already.
      call?.reject(Object.assign(new OrreryError(reply.code, 'run', ''), { message: reply.message }));
    };
  }).finally(() => URL.revokeObjectURL(url));
  return { run, isInWorker: true, gpuProblem, dispose };
}

export function connectApart(onLog: LogListener): Promise<Connection> {
  return connectToWorker(onLog).catch(() => {
    const message =
      'No worker could start, so heavy ticks will stall the page. A content-security policy must allow blob: workers.';
    onLog({ sequence: 0, time: Date.now(), level: 'warning', message });
    return connectHere({}, onLog);
  });
}
