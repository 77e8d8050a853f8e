import { createDeviceProvider, type FireProbe } from '@orrery/fire-gpu';
import { requestNodeDevice } from '@orrery/fire-gpu/node';
import { InputError } from '../failure.js';

export interface Gpu {
  readonly device: GPUDevice;
  readonly name: string;
  readonly isSoftware: boolean;
}

/** A GPU, or else a software driver, that has passed the probe. Fire outlives its loss. */
export async function openGpu(): Promise<Gpu> {
  let adapter: FireProbe['adapter'];
  const provideDevice = createDeviceProvider({
    requestDevice: requestNodeDevice,
    onDevice: (_, probe) => {
      adapter = probe.adapter;
    },
  });
  const device = await provideDevice().catch((error: Error) => {
    throw new InputError(`fire needs WebGPU, but ${error.message.replace(/^request\w+: /, '')}`);
  });
  return { device, ...adapter! };
}

export const requestDevice = async (): Promise<GPUDevice> => (await openGpu()).device;
