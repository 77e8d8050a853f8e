import type { VoxelPosition } from '@orrery/api';
import { type EngineRules, OrreryError, requireName, requireOptions, show } from '@orrery/runtime/engine';
import { requireConnected, requireConnections } from '../devices/connections.js';
import type { DeviceData } from '../devices/device-table.js';
import { requireSettings, requireState } from '../devices/settings.js';
import {
  DEFAULT_LAYER,
  type PipeOptions,
  pieceKeyOf,
  requireBuild,
  requireLayer,
  walkPath,
} from '../pipes/piece.js';
import { requirePosition, showPosition } from '../positions.js';
import { burst, stopLeaks } from './bursts.js';
import type { StationState } from './station-state.js';

export interface PipePath {
  /** The corners of a run along the axes, both ends included. One position is one piece. */
  readonly path: readonly VoxelPosition[];
  /** Pieces join their neighbours of the same layer, and pass through those of others. Default `'main'`. */
  readonly layer?: string | undefined;
}

interface NewDevice {
  readonly kind: string;
  readonly name?: string | undefined;
  readonly position: VoxelPosition;
  readonly ports?: object | undefined;
  readonly settings?: object | undefined;
}

export function pipeCommands(station: StationState): EngineRules['commands'] {
  const read = (operation: string, { path, layer = DEFAULT_LAYER }: PipePath) => {
    requireLayer(operation, 'layer', layer);
    const voxels = walkPath(operation, path);
    return { layer, voxels, keys: voxels.map((position) => pieceKeyOf(layer, position)) };
  };
  return {
    layPipe(args: PipePath & PipeOptions) {
      requireOptions('layPipe', args, ['path', 'layer', 'volume', 'conductance', 'burstPressure']);
      const { layer, voxels, keys } = read('layPipe', args);
      station.plumbing.lay(layer, voxels, requireBuild('layPipe', args));
      stopLeaks(station, new Set(keys));
    },
    cutPipe(args: PipePath) {
      const { voxels, keys } = read('cutPipe', requireOptions('cutPipe', args, ['path', 'layer']));
      for (const [index, key] of keys.entries()) station.plumbing.cut(key, station.cellAt(voxels[index]!));
      stopLeaks(station, new Set(keys));
    },
    burstPipe(args: { position: VoxelPosition; layer?: string }) {
      const { position, layer = DEFAULT_LAYER } = requireOptions('burstPipe', args, ['position', 'layer']);
      const key = pieceKeyOf(
        requireLayer('burstPipe', 'layer', layer),
        requirePosition('burstPipe', 'position', position),
      );
      const piece = station.pipes.pieces.get(key);
      if (piece) burst(station, piece);
      return piece !== undefined;
    },
  };
}

export function deviceCommands(station: StationState): EngineRules['commands'] {
  const { devices, world } = station;

  /** A command that replaces one part of a device's data. */
  const changing =
    <Part extends 'settings' | 'ports' | 'position'>(
      operation: string,
      part: Part,
      read: (given: never, old: DeviceData) => DeviceData[Part],
    ) =>
    (args: { name: string } & Record<Part, never>): void => {
      const { name, data } = devices.require(operation, requireOptions(operation, args, ['name', part]).name);
      station.changeDevice(operation, name, { ...data, [part]: Object.freeze(read(args[part], data)) });
    };
  const kindOf = ({ kind }: DeviceData) => devices.kinds.get(kind)!;

  return {
    addDevice(args: NewDevice) {
      const operation = 'addDevice';
      requireOptions(operation, args, ['kind', 'name', 'position', 'ports', 'settings']);
      const kind = devices.requireKind(operation, args.kind);
      const position = Object.freeze(requirePosition(operation, 'position', args.position));
      const name = requireName(operation, 'name', args.name ?? `${kind.name}@${showPosition(position)}`);
      if (devices.records.has(name))
        throw new OrreryError(
          'duplicate',
          operation,
          `there is a device ${show(name)} already. Give this one another name.`,
        );
      const ports = Object.freeze(requireConnections(operation, kind.ports, args.ports ?? {}));
      requireConnected(operation, kind.ports, ports);
      const given = { ...kind.settings, ...requireSettings(operation, kind, args.settings ?? {}) };
      const settings = Object.freeze(requireSettings(operation, kind, given, world.config.gases));
      const state = requireState(operation, kind.start?.(settings) ?? {});
      const createdAt = station.core.tickCount;
      station.changeDevice(operation, name, { kind: kind.name, createdAt, position, ports, settings, state });
      return name;
    },
    setDevice: changing('set', 'settings', (given, old) => ({
      ...old.settings,
      ...requireSettings('set', kindOf(old), given, world.config.gases),
    })),
    connectDevice: changing('connect', 'ports', (given, old) => ({
      ...old.ports,
      ...requireConnections('connect', kindOf(old).ports, given),
    })),
    moveDevice: changing('moveTo', 'position', (given) => requirePosition('moveTo', 'position', given)),
    removeDevice(args: { name: string }) {
      const { name } = devices.require('remove', requireOptions('remove', args, ['name']).name);
      station.changeDevice('remove', name, undefined);
    },
  };
}
