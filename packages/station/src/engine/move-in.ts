import type { ContainerId } from '@orrery/api';
import { compareText } from '@orrery/runtime/engine';
import type { StationState } from './station-state.js';

/**
 * A save from before a game had its station replaces the gas world, and the station stays as it was set up. Its
 * containers and barriers are then gone, and their ids may name others. This notes them before the load, and returns
 * the function that makes them again afterwards.
 */
export function planMoveIn(station: StationState): () => void {
  const { world, pipes, devices } = station;
  const records = [...devices.records.values()].sort((a, b) => compareText(a.name, b.name));
  const connected = records.flatMap(({ data }) =>
    Object.values(data.ports).filter((port) => typeof port === 'number'),
  );
  const ids = [...new Set([...pipes.networks.keys(), ...connected])].sort((a, b) => a - b);
  const held = ids.flatMap((id) => {
    const gas = world.getContainer(id);
    if (!gas) return [];
    const moles = Object.fromEntries(
      Array.from(world.config.gases, ({ name }) => [name, gas.getMoles(name)]),
    );
    return { id, volume: gas.volume, parcel: { moles, energy: gas.energy } };
  });

  return () => {
    const renewed = new Map<ContainerId, ContainerId>();
    for (const { id, volume, parcel } of held) {
      const gas = world.createContainer({ volume });
      gas.add(parcel);
      renewed.set(id, gas.id);
    }
    // All come out first, since a new id may equal another network's old one.
    const pieces = [...pipes.pieces.values()];
    for (const piece of pieces) pipes.remove(piece);
    for (const piece of pieces) {
      const container = renewed.get(piece.network.container);
      if (container) pipes.put(piece.layer, piece.position, piece, container);
    }
    for (const { name, data } of records) {
      const ports = Object.entries(data.ports).map(([port, to]) => [
        port,
        typeof to === 'number' ? (renewed.get(to) ?? null) : to,
      ]);
      station.changeDevice('restoreSave', name, { ...data, ports: Object.freeze(Object.fromEntries(ports)) });
    }
  };
}
