import { createDeviceProvider, type FireProbe } from '@orrery/fire-gpu';
import type { Host } from '@orrery/toolkit';

const adapters = /* @__PURE__ */ new WeakMap<GPUDevice, FireProbe['adapter']>();

export const adapterOf = (device: GPUDevice): FireProbe['adapter'] => adapters.get(device);

/** Gives a device that has passed the probe: the host's, or else the platform's. Fire outlives its loss. */
export function supplyDevices({ requestDevice, warn }: Host): () => Promise<GPUDevice> {
  return createDeviceProvider({
    requestDevice: requestDevice ?? (async () => (await import('#platform-device')).requestDevice()),
    onDevice(device, { adapter }) {
      adapters.set(device, adapter);
      void device.lost.then(() => warn('The GPU device was lost. Fire moves to a new one.'));
    },
  });
}
