import { refuse } from '@orrery/toolkit';

async function findAdapter(): Promise<GPUAdapter | string> {
  if (globalThis.isSecureContext === false) return 'browsers offer it only to pages from localhost or HTTPS';
  if (!globalThis.navigator?.gpu) return 'this browser does not have it';
  return (
    (await navigator.gpu.requestAdapter().catch(() => null)) ?? 'this browser found no GPU that it can use'
  );
}

/** Why fire cannot run in this page, if it cannot. */
export async function findGpuProblem(): Promise<string | undefined> {
  const adapter = await findAdapter();
  return typeof adapter === 'string'
    ? `Fire needs WebGPU, and ${adapter}. Everything else works.`
    : undefined;
}

export async function requestDevice(): Promise<GPUDevice> {
  const adapter = await findAdapter();
  return typeof adapter === 'string'
    ? refuse(`fire needs WebGPU, and ${adapter}`, 'no-gpu')
    : adapter.requestDevice();
}
