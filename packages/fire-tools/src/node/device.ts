import { requestNodeDevice } from '@orrery/fire-gpu/node';
import { isOrreryError } from '@orrery/runtime';
import { OrreryError } from '@orrery/runtime/engine';

export const requestDevice = (): Promise<GPUDevice> =>
  requestNodeDevice().catch((cause) => {
    if (!isOrreryError(cause)) throw cause;
    throw new OrreryError(cause.code, 'requestDevice', `fire needs WebGPU, but ${cause.detail}`, { cause });
  });
