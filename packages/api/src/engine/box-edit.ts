import { type BoxEdit as StoredBoxEdit, showPosition } from '@orrery/atmos-core/internal';
import { Int3 } from '@orrery/maths';
import {
  invalidArgument,
  isRecord,
  OrreryError,
  requireBoolean,
  requireNumber,
  requireOptions,
  wrongValue,
} from '@orrery/runtime/engine';
import type { GasKey } from '../config/gas-registry.js';
import { airMoles } from '../config/presets.js';
import { parcelOf, requireTemperature } from '../mixtures/quantities.js';
import {
  type Classification,
  encodeClassification,
  requirePosition,
  type VoxelPosition,
} from '../positions.js';
import type { WorldState } from './world-state.js';

/** 21% oxygen and 79% nitrogen. The configuration must have gases with those names. */
export interface AirOptions {
  /** Pa. Default 101,325. */
  readonly pressure?: number | undefined;
  /** K. Default: the edit's `temperature`, or else 293.15. */
  readonly temperature?: number | undefined;
}

/** Its parts apply in this order: `classification`, `clearGas`, `temperature`, `air`, `gases`. */
export interface BoxEdit {
  /** Global coordinates. Both corners are inside the box. */
  readonly min: VoxelPosition;
  /** Default: `min`. */
  readonly max?: VoxelPosition | undefined;
  /** Unless cleared, gas in voxels made solid is pushed to open ones beside the box, and in void is vented. */
  readonly classification?: Classification | undefined;
  readonly clearGas?: boolean | undefined;
  /** K, for the gas that is there. */
  readonly temperature?: number | undefined;
  /** Replaces the gas of each open voxel with air, whatever the voxel size. `true` is one atmosphere at 293.15 K. */
  readonly air?: boolean | AirOptions | undefined;
  /** Moles to add to each open voxel: by name, or as a list, which also takes ids. */
  readonly gases?:
    | Readonly<Record<string, number>>
    | readonly { readonly gas: GasKey; readonly moles: number }[]
    | undefined;
  /** K, for `gases`. Default: the air's, or `temperature`, or else 293.15. */
  readonly gasTemperature?: number | undefined;
}

const OPERATION = 'editBox';

function entriesOf(gases: BoxEdit['gases'] = {}): (readonly [GasKey, number])[] {
  if (Array.isArray(gases)) return gases.map((entry) => [entry?.gas, entry?.moles]);
  if (isRecord(gases)) return Object.entries(gases);
  throw wrongValue(OPERATION, 'gases', 'moles by name', gases);
}

function airOf({ air = false, temperature }: BoxEdit): AirOptions | undefined {
  if (typeof air === 'boolean') return air ? { temperature } : undefined;
  const given = requireOptions(OPERATION, air, ['pressure', 'temperature'], 'air');
  if (given.pressure !== undefined) requireNumber(OPERATION, 'air.pressure', given.pressure, 0);
  if (given.temperature === undefined) return { ...given, temperature };
  if (temperature !== undefined)
    throw invalidArgument(OPERATION, 'give temperature or air.temperature, not both.');
  requireTemperature(OPERATION, 'air.temperature', given.temperature);
  return given;
}

/** Checks an edit, and turns it into quanta. */
export function readBoxEdit(state: WorldState, edit: BoxEdit): StoredBoxEdit {
  const {
    classification,
    clearGas = false,
    temperature,
    gases,
    gasTemperature,
  } = requireOptions(OPERATION, edit, [
    'min',
    'max',
    'classification',
    'clearGas',
    'temperature',
    'air',
    'gases',
    'gasTemperature',
  ]);
  const min = requirePosition(OPERATION, 'min', edit.min);
  const max = requirePosition(OPERATION, 'max', edit.max ?? min);
  if (!Int3.equals(Int3.min(min, max), min))
    throw invalidArgument(
      OPERATION,
      `min ${showPosition(min)} lies beyond max ${showPosition(max)}. Swap them.`,
    );
  if (temperature !== undefined) requireTemperature(OPERATION, 'temperature', temperature);
  if (gasTemperature !== undefined && gases === undefined)
    throw invalidArgument(
      OPERATION,
      'gasTemperature is for the gas that gases adds. Use temperature for air, or for the gas that is there.',
    );

  const air = airOf(edit);
  const injection = parcelOf(
    OPERATION,
    state,
    entriesOf(gases),
    gasTemperature ?? air?.temperature ?? temperature,
  );
  if (air) {
    const moles = airMoles({ ...air, volume: state.config.voxelVolume });
    injection.add(parcelOf(OPERATION, state, Object.entries(moles), air.temperature));
  }
  if ((classification === 'solid' || classification === 'void') && (injection.amount > 0 || temperature))
    throw new OrreryError(
      'closed-voxel',
      OPERATION,
      `${classification} voxels cannot hold gas or heat. Leave out air, gases and temperature.`,
    );
  return {
    min,
    max,
    classification:
      classification === undefined ? undefined : encodeClassification(OPERATION, classification),
    clearGas: requireBoolean(OPERATION, 'clearGas', clearGas) || air !== undefined,
    temperature,
    injection,
  };
}
