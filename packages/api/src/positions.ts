import { MAX_COORDINATE, OPEN, SOLID, VOID } from '@orrery/atmos-core/internal';
import type { Int3 } from '@orrery/maths';
import { OrreryError, show, wrongValue } from '@orrery/runtime/engine';

export type AtmosSimulationId = number & { readonly __brand: 'atmos-simulation' };

/** Whole coordinates, with z up. `z` defaults to 0. */
export interface VoxelPosition {
  readonly x: number;
  readonly y: number;
  readonly z?: number | undefined;
}

/** A voxel of one simulation, by global coordinates. It is a plain value, safe to keep in state and commands. */
export type CellRef = Int3 & { readonly simulation: AtmosSimulationId };

/** Void is a sink at zero pressure. A number from 1 up is an open voxel with that room id. */
export type Classification = 'open' | 'solid' | 'void' | number;

/** How arrays hold a classification. Room ids stand for themselves. */
export const classificationCodes: { readonly open: number; readonly solid: number; readonly void: number } = {
  open: OPEN,
  solid: SOLID,
  void: VOID,
};

export function encodeClassification(operation: string, value: Classification): number {
  if (value === 'open' || value === 'solid' || value === 'void') return classificationCodes[value];
  if (Number.isInteger(value) && value >= 1 && value < 2 ** 31) return value;
  throw wrongValue(operation, 'classification', '"open", "solid", "void" or a room id from 1', value);
}

export function decodeClassification(code: number): Classification {
  return code === OPEN ? 'open' : code === SOLID ? 'solid' : code === VOID ? 'void' : code;
}

export function requireCoordinate(operation: string, name: string, axis: string, value: unknown): number {
  if (Number.isInteger(value) && Math.abs(value as number) <= MAX_COORDINATE) return (value as number) + 0;
  const code = Number.isInteger(value) ? 'out-of-range' : 'invalid-argument';
  const problem = `must be a whole number within ±${MAX_COORDINATE}, but is ${show(value)}.`;
  throw new OrreryError(code, operation, problem, { path: `${name}.${axis}` });
}

export function requirePosition(operation: string, name: string, position: VoxelPosition): Int3 {
  return {
    x: requireCoordinate(operation, name, 'x', position?.x),
    y: requireCoordinate(operation, name, 'y', position?.y),
    z: requireCoordinate(operation, name, 'z', position?.z ?? 0),
  };
}
