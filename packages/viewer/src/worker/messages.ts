import type { LogEntry, WorkbenchRequest } from '@orrery/workbench';

export interface Call {
  readonly id: number;
  readonly request: WorkbenchRequest;
}

export type Reply =
  | { readonly type: 'result'; readonly id: number; readonly result: unknown }
  | { readonly type: 'failure'; readonly id: number; readonly code: string; readonly message: string }
  | { readonly type: 'log'; readonly entry: LogEntry }
  | { readonly type: 'ready'; readonly gpuProblem: string | undefined };
