import type { ContainerId, GasContainer, VoxelPosition } from '@orrery/api';
import type { Int3 } from '@orrery/maths';
import { invalidArgument, requireInteger, requireOptions, showChoices } from '@orrery/runtime/engine';
import { requireLayer } from '../pipes/piece.js';
import { requirePosition } from '../positions.js';

/**
 * What a port is connected to: a layer's pipe in the device's own voxel, a pipe elsewhere, the air of a voxel, a
 * container, or with `null` nothing.
 */
export type Connection =
  string | (VoxelPosition & { readonly layer?: string | undefined }) | GasContainer | ContainerId | null;

/** A connection as plain data. */
export type SavedConnection = string | (Int3 & { readonly layer?: string }) | ContainerId | null;

export type SavedConnections = Readonly<Record<string, SavedConnection>>;

function requireConnection(operation: string, path: string, given: Connection): SavedConnection {
  if (given === null) return null;
  if (typeof given === 'string') return requireLayer(operation, path, given);
  if (typeof given !== 'object') return requireInteger(operation, path, given, 1) as ContainerId;
  if ('id' in given) return requireInteger(operation, `${path}.id`, given.id, 1) as ContainerId;
  const position = requirePosition(operation, path, given);
  if (given.layer === undefined) return Object.freeze(position);
  return Object.freeze({ ...position, layer: requireLayer(operation, `${path}.layer`, given.layer) });
}

/** Checks some of a kind's connections, and copies them as plain data. */
export function requireConnections(
  operation: string,
  ports: readonly string[],
  given: object,
): SavedConnections {
  requireOptions(operation, given as SavedConnections, ports, 'ports');
  const entries = Object.entries(given).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    entries.map(([port, value]) => [port, requireConnection(operation, `ports.${port}`, value)]),
  );
}

export function requireConnected(operation: string, ports: readonly string[], given: SavedConnections): void {
  const missing = ports.filter((port) => given[port] === undefined);
  if (missing.length <= 1) return;
  const problem = `leaves out ${showChoices(missing)}. Only one port can be left out, to use the air of the device's own voxel.`;
  throw invalidArgument(operation, problem, 'ports');
}
