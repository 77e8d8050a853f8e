import type { LogEntry, Workbench, WorkbenchOptions } from '@orrery/workbench/core';

/** A workbench, wherever it runs. */
export interface Connection {
  readonly run: Workbench['run'];
  readonly isInWorker: boolean;
  dispose(): void;
}

export type LogListener = (entry: LogEntry) => void;

/** For worlds, games and plug-ins, which are code and cannot be sent to a worker. */
export async function connectHere(options: WorkbenchOptions, onLog: LogListener): Promise<Connection> {
  const { Workbench } = await import('@orrery/workbench/core');
  const workbench = new Workbench(options);
  workbench.onLog(onLog);
  return {
    run: (request) => workbench.run(request),
    isInWorker: false,
    dispose: () => void workbench.dispose(),
  };
}
