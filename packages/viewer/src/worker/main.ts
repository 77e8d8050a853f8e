// The worker's entry point. The build bundles it into a string, so that no bundler needs to know of it.

import { type OperationName, Workbench } from '@orrery/workbench';
import { findGpuProblem, requestGpuDevice } from './gpu.js';
import type { Call, Reply } from './messages.js';

function buffersIn(value: unknown, found: Set<ArrayBufferLike> = new Set()): Set<ArrayBufferLike> {
  if (ArrayBuffer.isView(value)) found.add(value.buffer);
  else if (typeof value === 'object' && value !== null)
    for (const part of Object.values(value)) buffersIn(part, found);
  return found;
}

const FRAME_OPERATIONS: readonly OperationName[] = ['readFrame', 'readSandFrame'];

const send = (reply: Reply, transfer: Transferable[] = []): void => postMessage(reply, { transfer });

const workbench = new Workbench({ requestDevice: requestGpuDevice });
workbench.onLog((entry) => send({ type: 'log', entry }));
addEventListener('message', async ({ data: { id, request } }: MessageEvent<Call>) => {
  try {
    const result = await workbench.run(request as never);
    // A frame's arrays are the caller's own, so they can move without a copy.
    send(
      { type: 'result', id, result },
      FRAME_OPERATIONS.includes(request.op) ? ([...buffersIn(result)] as ArrayBuffer[]) : [],
    );
  } catch (error) {
    const { code = 'failed', message } = error as Error & { code?: string };
    send({ type: 'failure', id, code, message });
  }
});
findGpuProblem().then((gpuProblem) => send({ type: 'ready', gpuProblem }));
