import { probeFire } from '@orrery/fire-gpu';
import { requestNodeDevice } from '@orrery/fire-gpu/node';
import { InputError } from '../failure.js';

export interface Gpu {
  readonly device: GPUDevice;
  readonly name: string;
  readonly isSoftware: boolean;
}

/** A GPU, or else a software driver, that has passed the probe. */
export async function openGpu(): Promise<Gpu> {
  const device = await requestNodeDevice().catch((error: Error) => {
    throw new InputError(`fire needs WebGPU, but ${error.message.replace(/^requestNodeDevice: /, '')}`);
  });
  // The simulation checks its own grid against the limits.
  const { reasons, adapter } = await probeFire({ device, size: { x: 1, y: 1, z: 1 } });
  const failure = reasons.find(({ status }) => status === 'failed');
  if (failure) throw new InputError(`fire cannot run on ${adapter!.name}: ${failure.message}.`);
  return { device, ...adapter! };
}

export const requestDevice = async (): Promise<GPUDevice> => (await openGpu()).device;
