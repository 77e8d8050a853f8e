import { OrreryError } from '@orrery/runtime/engine';
import { type PassName, passNames } from '../shader/passes.js';
import { shaderSource } from '../shader/source.js';
import { COMPUTE_STAGE } from './flags.js';

/** What all the simulations on one device share, so that the shader compiles once. */
export interface SharedDevice {
  readonly layout: GPUBindGroupLayout;
  readonly pipelines: Readonly<Record<PassName, GPUComputePipeline>>;
  /** Resolves to what the compiler refused, if anything. */
  readonly compiled: Promise<string | undefined>;
  /** Set once the device is lost. */
  lostReason: string | undefined;
  /** Set if the device came from a provider. */
  requestSuccessor?: () => Promise<GPUDevice>;
}

const sharedByDevice = /* @__PURE__ */ new WeakMap<GPUDevice, SharedDevice>();

/** Runs `work`, and resolves to the first error that the device finds with it. It never rejects. */
export function watchErrors(device: GPUDevice, work: () => void): Promise<string | undefined> {
  const filters = ['validation', 'internal', 'out-of-memory'] as const;
  for (const filter of filters) device.pushErrorScope(filter);
  let thrown: string | undefined;
  try {
    work();
  } catch (error) {
    thrown = String(error);
  }
  return Promise.all(filters.map(() => device.popErrorScope())).then(
    (errors) => thrown ?? errors.find((error) => error)?.message,
    String,
  );
}

function createLayout(device: GPUDevice): GPUBindGroupLayout {
  const storage = { buffer: { type: 'storage' } } as const;
  const texture = { storageTexture: { format: 'rgba8unorm', viewDimension: '3d' } } as const;
  const entries = [
    { buffer: { type: 'uniform' } },
    storage,
    storage,
    storage,
    storage,
    { buffer: { type: 'read-only-storage' } },
    texture,
    texture,
  ] as const;
  return device.createBindGroupLayout({
    entries: entries.map((entry, binding) => ({ binding, visibility: COMPUTE_STAGE, ...entry })),
  });
}

export function shareDevice(device: GPUDevice): SharedDevice {
  const known = sharedByDevice.get(device);
  if (known) return known;
  const layout = createLayout(device);
  const pipelines = {} as Record<PassName, GPUComputePipeline>;
  const compiled = watchErrors(device, () => {
    const module = device.createShaderModule({ label: 'fire', code: shaderSource() });
    const pipelineLayout = device.createPipelineLayout({ bindGroupLayouts: [layout] });
    for (const entryPoint of passNames) {
      pipelines[entryPoint] = device.createComputePipeline({
        label: `fire ${entryPoint}`,
        layout: pipelineLayout,
        compute: { module, entryPoint },
      });
    }
  });
  const shared: SharedDevice = { layout, pipelines, compiled, lostReason: undefined };
  void device.lost.then(({ message, reason }) => {
    shared.lostReason = message || reason;
  });
  sharedByDevice.set(device, shared);
  return shared;
}

export function deviceLost(operation: string, reason: string): OrreryError {
  const problem = `the GPU device is lost (${reason}). The state is safe: pass a new device to replaceDevice, or restore a checkpoint into a new simulation.`;
  return new OrreryError('device-lost', operation, problem);
}
