import { OrreryError } from '@orrery/runtime/engine';

async function findAdapter(): Promise<GPUAdapter | string> {
  if (!isSecureContext) return 'browsers offer it only to pages from localhost or HTTPS';
  if (!navigator.gpu) return 'this browser does not have it';
  return (
    (await navigator.gpu.requestAdapter().catch(() => null)) ?? 'this browser found no GPU that it can use'
  );
}

/** Why fire cannot run here, if it cannot. */
export async function findGpuProblem(): Promise<string | undefined> {
  const adapter = await findAdapter();
  return typeof adapter === 'string'
    ? `Fire needs WebGPU, and ${adapter}. Everything else works.`
    : undefined;
}

export async function requestGpuDevice(): Promise<GPUDevice> {
  const adapter = await findAdapter();
  if (typeof adapter === 'string')
    throw new OrreryError('no-gpu', 'requestDevice', `fire needs WebGPU, and ${adapter}.`);
  return adapter.requestDevice();
}
