// The worker's entry point. The build bundles it into a string, so that no bundler needs to know of it.

import type { OrreryError } from '@orrery/runtime/engine';
import { Workbench, type WorkbenchRequest } from '@orrery/workbench';
import { expose, transfer } from 'comlink';
import type { LogListener } from '../session/connection.js';

/** A structured clone of an error keeps only its message, so a failure crosses as its fields. */
type Failure = Pick<OrreryError, 'code' | 'operation' | 'problem' | 'path' | 'file'>;

export interface Remote {
  listen(onLog: LogListener): void;
  run(request: WorkbenchRequest): Promise<{ result?: unknown; failure?: Failure }>;
}

function buffersIn(value: unknown, found: Set<ArrayBufferLike> = new Set()): Set<ArrayBufferLike> {
  if (ArrayBuffer.isView(value)) found.add(value.buffer);
  else if (typeof value === 'object' && value !== null)
    for (const part of Object.values(value)) buffersIn(part, found);
  return found;
}

const workbench = new Workbench();

expose({
  listen: (onLog) => void workbench.onLog((entry) => void onLog(entry)),
  run: (request) =>
    workbench.run(request as never).then(
      // A frame's arrays are the caller's own, so they can move without a copy.
      (result) =>
        transfer({ result }, request.op === 'readFrame' ? ([...buffersIn(result)] as ArrayBuffer[]) : []),
      ({ code, operation, problem, path, file }: OrreryError) => ({
        failure: { code, operation, problem, path, file },
      }),
    ),
} satisfies Remote);
