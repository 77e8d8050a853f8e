import { FireField, FireFixture, FireGrid, type Int3 } from '@orrery/fire-core';
import { isOrreryError } from '@orrery/runtime';
import { requireArray, requireFunction, requireName, requireOptions } from '@orrery/runtime/engine';
import { FireSimulation } from './fire-simulation.js';
import { type FireProbe, findObstacles, type ProbeReason } from './requirements.js';

/** Something else that the host's fire depends on, such as its terrain data or a particle asset. */
export interface ProbeCheck {
  readonly feature: string;
  /** Whether fire must not start without it. Default false, which only degrades. */
  readonly required?: boolean | undefined;
  /** Returns whether the feature is there. What it throws becomes the reason. */
  isAvailable(): boolean | Promise<boolean>;
}

export interface ProbeOptions {
  /** May be missing, as when the browser has no WebGPU. */
  readonly device: GPUDevice | null | undefined;
  /** The grid that the device must hold. Default 256×256×32. */
  readonly size?: Int3 | undefined;
  readonly checks?: readonly ProbeCheck[] | undefined;
}

const SOFTWARE_NAMES = /swiftshader|llvmpipe|lavapipe|softpipe|software|basic.render|\bwarp\b/i;
const TRIAL_TICKS = 8;
// It changes with the rules or the defaults, and then so must `rulesVersion`.
const TRIAL_HASH = '0c21d80619a76dd3';

function describeAdapter({ adapterInfo: info }: GPUDevice): NonNullable<FireProbe['adapter']> {
  const details = [info?.vendor, info?.architecture, info?.device].filter(Boolean).join(' ');
  return {
    name: info?.description || details || 'an unnamed adapter',
    isSoftware: info?.isFallbackAdapter === true || SOFTWARE_NAMES.test(`${details} ${info?.description}`),
  };
}

/** A small fire that uses every rule. A driver that miscompiles one would put its player out of step with the others. */
async function runTrial(device: GPUDevice): Promise<ProbeReason[]> {
  const field = FireField.create({ x: 8, y: 4, z: 4 });
  const changes = Array.from({ length: 64 }, (_, cell) => ({
    cell,
    material: cell % 5 === 4 ? 'empty' : 'crop',
    heat: cell % 8 < 2 ? 15 : 0,
    water: +(cell % 7 === 0),
    soilContamination: cell % 3,
  }));
  FireField.edit(field, changes);
  const fire = new FireSimulation({ device, field, wind: { x: 9, y: -2 }, parameters: 'harsh' });
  try {
    for (let tick = 0; tick < TRIAL_TICKS; tick++) {
      await fire.whenReady();
      fire.tick();
    }
    await fire.whenReady();
    const hash = FireFixture.hash(fire.captureField());
    const message = `a trial fire ended with hash ${hash}, not ${TRIAL_HASH}, so this driver computes the rules wrongly`;
    return hash === TRIAL_HASH ? [] : [{ feature: 'shader', status: 'failed', message }];
  } catch (error) {
    const isLost = isOrreryError(error) && error.code === 'device-lost';
    const message = isLost ? 'the device is lost. Request a new one' : String(error);
    return [{ feature: isLost ? 'device' : 'shader', status: 'failed', message }];
  } finally {
    fire.dispose();
  }
}

async function runCheck(check: ProbeCheck): Promise<ProbeReason[]> {
  const missing = { feature: check.feature, status: check.required ? 'failed' : 'degraded' } as const;
  try {
    return (await check.isAvailable()) ? [] : [{ ...missing, message: 'it is not available' }];
  } catch (error) {
    return [{ ...missing, message: String(error) }];
  }
}

/** Finds out whether fire can run, by running a little. It changes nothing, and never substitutes another simulator. */
export async function probeFire(options: ProbeOptions): Promise<FireProbe> {
  const {
    device,
    size = { x: 256, y: 256, z: 32 },
    checks = [],
  } = requireOptions('probeFire', options, ['device', 'size', 'checks']);
  for (const check of requireArray('probeFire', 'checks', checks)) {
    requireOptions('probeFire', check, ['feature', 'required', 'isAvailable']);
    requireName('probeFire', 'feature', check.feature);
    requireFunction('probeFire', 'isAvailable', check.isAvailable);
  }
  const reasons = findObstacles(device, new FireGrid(size));
  const adapter = reasons[0]?.feature === 'device' ? undefined : describeAdapter(device!);
  if (reasons.length === 0) reasons.push(...(await runTrial(device!)));
  if (adapter?.isSoftware) {
    const message = `${adapter.name} runs on the CPU. Results are the same, but large fires are slow`;
    reasons.push({ feature: 'hardware', status: 'degraded', message });
  }
  for (const check of checks) reasons.push(...(await runCheck(check)));
  const worst = reasons.find(({ status }) => status === 'failed') ?? reasons[0];
  return { status: worst?.status ?? 'compatible', reasons, adapter };
}
