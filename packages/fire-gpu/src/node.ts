import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { OrreryError, requireName, requireOptions, show } from '@orrery/runtime/engine';
import { browserFolders, softwareDrivers, systemDrivers } from './node/drivers.js';
import { provideVulkanLoader } from './node/loader.js';

export interface NodeDeviceOptions {
  /** The manifest of the one Vulkan driver to use, such as `vk_swiftshader_icd.json`. Default: `ORRERY_VULKAN_DRIVER`. */
  readonly driver?: string | undefined;
}

type Dawn = typeof import('webgpu');

const OPERATION = 'requestNodeDevice';
const DRIVER_VARIABLES = ['VK_DRIVER_FILES', 'VK_ICD_FILENAMES'];
const ADVICE =
  'Install a software Vulkan driver, which runs the same shader: Chromium brings SwiftShader ("apt install chromium", or "npx playwright install chromium"), and conda-forge has the faster "mesa-lavapipe". If it is in an unusual place, set ORRERY_VULKAN_DRIVER to its .json manifest.';

// Dawn shuts down once its instance is collected, even under a live device.
const instances = /* @__PURE__ */ new WeakMap<GPUDevice, GPU>();
let lastRequest: Promise<unknown> | undefined;

async function loadDawn(): Promise<Dawn> {
  try {
    return await import('webgpu');
  } catch (cause) {
    const problem = `Node gets WebGPU from the package "webgpu", which did not load (${(cause as Error).message}). Run "npm install webgpu".`;
    throw new OrreryError('no-gpu', OPERATION, problem, { cause });
  }
}

async function requestFrom(dawn: Dawn, driver?: string): Promise<GPUDevice | undefined> {
  const saved = DRIVER_VARIABLES.map((name) => [name, process.env[name]] as const);
  try {
    if (driver) for (const name of DRIVER_VARIABLES) process.env[name] = driver;
    const gpu = dawn.create(driver ? ['backend=vulkan'] : []);
    const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
    const device = await adapter?.requestDevice();
    if (device) instances.set(device, gpu);
    return device;
  } catch {
    // An adapter that gives no device is as good as none.
    return undefined;
  } finally {
    for (const [name, value] of saved) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  }
}

async function findDevice(driver: string | undefined): Promise<GPUDevice> {
  const { env, platform } = process;
  if (driver && !existsSync(driver)) {
    throw new OrreryError(
      'no-gpu',
      OPERATION,
      `the Vulkan driver ${JSON.stringify(driver)} does not exist. ${ADVICE}`,
    );
  }
  const dawn = await loadDawn();
  const hasLoader =
    platform !== 'linux' || provideVulkanLoader([...browserFolders(env), dirname(driver ?? '')]);
  // Asking with no driver installed would only print Dawn's warnings.
  const mayHaveOwn =
    platform !== 'linux' ||
    systemDrivers(env).length > 0 ||
    Object.keys(env).some((name) => name.startsWith('VK_'));
  const candidates = driver ? [driver] : [...(mayHaveOwn ? [undefined] : []), ...softwareDrivers(env)];
  for (const candidate of hasLoader ? candidates : []) {
    const device = await requestFrom(dawn, candidate);
    if (device) return device;
  }
  const problem = driver
    ? `the Vulkan driver ${show(driver)} offers no WebGPU adapter.`
    : 'there is no GPU and no software driver.';
  const loaderAdvice = hasLoader
    ? ''
    : ' The Vulkan loader is missing too: Chromium brings one, or install "libvulkan1".';
  throw new OrreryError('no-gpu', OPERATION, `${problem} ${ADVICE}${loaderAdvice}`);
}

/**
 * A device with default limits, through Dawn, which the optional `webgpu` package holds. It takes a GPU if there is
 * one, and otherwise an installed software Vulkan driver. Choosing a driver works on the main thread only.
 */
export async function requestNodeDevice(options: NodeDeviceOptions = {}): Promise<GPUDevice> {
  const { driver = process.env.ORRERY_VULKAN_DRIVER || undefined } = requireOptions(OPERATION, options, [
    'driver',
  ]);
  const manifest = driver === undefined ? undefined : resolve(requireName(OPERATION, 'driver', driver));
  // One at a time, since the choice of driver passes through the environment.
  const request = Promise.allSettled([lastRequest]).then(() => findDevice(manifest));
  lastRequest = Promise.allSettled([request]).then(() => {});
  return request;
}

export type * from './webgpu-names.js';
