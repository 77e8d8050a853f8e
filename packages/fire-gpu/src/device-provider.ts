import { requireFunction, requireOptions } from '@orrery/runtime/engine';
import { shareDevice } from './device/shared.js';
import { probeFire } from './probe.js';
import { type FireProbe, requireNoFailure } from './requirements.js';

export interface DeviceProviderOptions {
  /** Asks the platform for a device. It is called on first use, and again after each loss. */
  readonly requestDevice: () => Promise<GPUDevice | null | undefined>;
  /** Hears of each device that has passed the probe, before any fire runs on it. */
  readonly onDevice?: ((device: GPUDevice, probe: FireProbe) => void) | undefined;
}

/**
 * Returns a function that gives a device which has passed the probe, and the same one until it is lost. A fire that runs
 * on such a device moves to the next one by itself, with its state unchanged.
 */
export function createDeviceProvider(options: DeviceProviderOptions): () => Promise<GPUDevice> {
  const operation = 'createDeviceProvider';
  const { requestDevice, onDevice } = requireOptions(operation, options, ['requestDevice', 'onDevice']);
  requireFunction(operation, 'requestDevice', requestDevice);
  if (onDevice !== undefined) requireFunction(operation, 'onDevice', onDevice);
  let current: Promise<GPUDevice> | undefined;
  const forget = (): void => {
    current = undefined;
  };

  async function open(): Promise<GPUDevice> {
    const device = (await requestDevice())!;
    // Each simulation checks its own grid against the limits.
    const probe = await probeFire({ device, size: { x: 1, y: 1, z: 1 } });
    requireNoFailure('requestDevice', probe.reasons);
    shareDevice(device).requestSuccessor = provide;
    onDevice?.(device, probe);
    return device;
  }

  function provide(): Promise<GPUDevice> {
    if (!current) {
      current = open();
      current.then((device) => device.lost.then(forget), forget);
    }
    return current;
  }
  return provide;
}
