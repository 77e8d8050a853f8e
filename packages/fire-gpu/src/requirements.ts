import type { FireGrid } from '@orrery/fire-core';
import { OrreryError, show } from '@orrery/runtime/engine';
import { PLANE_COUNT } from './device/resources.js';
import { WORKGROUP_SIZE } from './shader/prelude.js';

export type ProbeStatus = 'compatible' | 'degraded' | 'failed';

/** One thing that is missing. */
export interface ProbeReason {
  /** `device`, `limits`, `shader`, `hardware`, or the name of one of the host's checks. */
  readonly feature: string;
  readonly status: 'degraded' | 'failed';
  readonly message: string;
}

export interface FireProbe {
  /** The worst status among the reasons. */
  readonly status: ProbeStatus;
  readonly reasons: readonly ProbeReason[];
  /** Undefined without a device. */
  readonly adapter: { readonly name: string; readonly isSoftware: boolean } | undefined;
}

/** What can be told against a device without running anything on it. */
export function findObstacles(
  device: GPUDevice | null | undefined,
  { size, cellCount }: FireGrid,
): ProbeReason[] {
  if (typeof device?.createComputePipeline !== 'function') {
    const message = `the device is ${show(device)}, not a GPUDevice. Fire needs WebGPU, and has no CPU fallback`;
    return [{ feature: 'device', status: 'failed', message }];
  }
  const needs: Partial<Record<keyof GPUSupportedLimits, number>> = {
    maxBufferSize: 4 * PLANE_COUNT * cellCount,
    maxStorageBufferBindingSize: 4 * PLANE_COUNT * cellCount,
    maxTextureDimension3D: Math.max(size.x, size.y, size.z),
    maxComputeInvocationsPerWorkgroup: WORKGROUP_SIZE,
    maxComputeWorkgroupSizeX: WORKGROUP_SIZE,
    maxStorageBuffersPerShaderStage: 5,
    maxStorageTexturesPerShaderStage: 2,
  };
  return Object.entries(needs).flatMap(([name, needed]): ProbeReason[] => {
    const offered = device.limits[name as keyof GPUSupportedLimits] as number;
    const message = `the device's ${name} is ${offered}, and this grid needs ${needed}`;
    return offered < needed ? [{ feature: 'limits', status: 'failed', message }] : [];
  });
}

export function requireNoFailure(operation: string, reasons: readonly ProbeReason[]): void {
  const failures = reasons.filter(({ status }) => status === 'failed');
  if (failures.length === 0) return;
  const list = failures.map(({ feature, message }) => `${feature}: ${message}`).join('; ');
  throw new OrreryError('probe-failed', operation, `fire cannot start. ${list}.`);
}
