import { quantaPerJoule } from '@orrery/atmos-core';
import {
  type Container,
  exchange,
  identityOf,
  MAX_VOLUME,
  MIN_VOLUME,
  type Parcel,
  transfer,
  type Vessel,
  VoxelVessel,
} from '@orrery/atmos-core/internal';
import { type EngineRules, invalidArgument, requireNumber, requireOptions } from '@orrery/runtime/engine';
import { type GasKey, requireGas } from '../config/gas-registry.js';
import { ROOM_TEMPERATURE } from '../config/presets.js';
import { requireVoxel, unknownId } from '../engine/lookup.js';
import type { WorldState } from '../engine/world-state.js';
import type { CellRef } from '../positions.js';
import {
  type GasAddition,
  type GasParcel,
  type GasPortion,
  parcelOf,
  readParcel,
  requireTemperature,
  takePortion,
  toQuanta,
} from './quantities.js';

/** How a command names a mixture: a voxel, or a container's id. */
export type Place = CellRef | number;

type At<Args> = Args & { readonly place: Place };

function setAmount(contents: Parcel, id: number, quanta: number): void {
  if (contents.amounts[id] === quanta) return;
  const temperature = contents.temperature || ROOM_TEMPERATURE;
  contents.amounts[id] = quanta;
  contents.temperature = temperature;
}

function isSamePlace(a: Vessel, b: Vessel): boolean {
  return (
    a === b ||
    (a instanceof VoxelVessel && b instanceof VoxelVessel && a.chunk === b.chunk && a.slot === b.slot)
  );
}

export function mixtureCommands(state: WorldState): EngineRules['commands'] {
  const { gas: world } = state;
  const { store } = world;

  function containerWith(operation: string, id: number): Container {
    const container = world.containers.get(id);
    if (container) return container;
    throw unknownId(operation, 'container', id);
  }
  const vesselAt = (operation: string, place: Place): Vessel =>
    typeof place === 'number' ? containerWith(operation, place) : requireVoxel(operation, world, place);
  const change = <T>(operation: string, place: Place, alter: (contents: Parcel) => T): T =>
    exchange(store, operation, vesselAt(operation, place), alter);
  function changeHeat<T>(operation: string, place: Place, alter: (contents: Parcel) => T): T {
    const vessel = vesselAt(operation, place);
    if (vessel instanceof VoxelVessel) vessel.requireOpen(operation, 'heat');
    return exchange(store, operation, vessel, alter);
  }
  const idOf = (operation: string, key: GasKey): number => requireGas(operation, state.config.gases, key).id;
  const requireVolume = (operation: string, volume: number): number =>
    requireNumber(operation, 'volume', volume, MIN_VOLUME, MAX_VOLUME);

  return {
    createContainer(args: { volume: number }) {
      const { volume } = requireOptions('createContainer', args, ['volume']);
      const container = world.containers.create(requireVolume('createContainer', volume), store.rules.gases);
      container.identity = identityOf(state.core.tickCount, volume);
      return container;
    },
    destroyContainer: ({ place }: { place: number }) =>
      world.removeContainer(containerWith('destroy', place)),
    setVolume({ place, volume }: { place: number; volume: number }) {
      const container = containerWith('setVolume', place);
      container.volume = requireVolume('setVolume', volume);
      container.markChanged();
    },
    addGas({ place, ...addition }: At<GasAddition>) {
      const { gas, moles, temperature } = requireOptions('addGas', addition, ['gas', 'moles', 'temperature']);
      const parcel = parcelOf('addGas', state, [[gas, moles]], temperature);
      change('addGas', place, (contents) => contents.add(parcel));
    },
    addParcel: ({ place, parcel }: At<{ parcel: GasParcel }>) =>
      change('add', place, (contents) => contents.add(readParcel('add', state, parcel))),
    setMoles: ({ place, gas, moles }: At<{ gas: GasKey; moles: number }>) =>
      change('setMoles', place, (contents) =>
        setAmount(contents, idOf('setMoles', gas), toQuanta('setMoles', 'moles', moles)),
      ),
    adjustMoles: ({ place, gas, moles }: At<{ gas: GasKey; moles: number }>) =>
      change('adjustMoles', place, (contents) => {
        const id = idOf('adjustMoles', gas);
        setAmount(
          contents,
          id,
          Math.max(0, contents.amounts[id]! + toQuanta('adjustMoles', 'moles', moles, -Infinity)),
        );
      }),
    setTemperature: ({ place, temperature }: At<{ temperature: number }>) =>
      changeHeat('setTemperature', place, (contents) => {
        contents.temperature = requireTemperature('setTemperature', 'temperature', temperature);
      }),
    addHeat: ({ place, joules }: At<{ joules: number }>) =>
      changeHeat('addHeat', place, (contents) => {
        const quanta = Math.round(requireNumber('addHeat', 'joules', joules) * quantaPerJoule);
        if (contents.amount === 0) return 0;
        // Gas with no energy has no pressure, and would be cleaned up as vacuum.
        const coldest = contents.clone();
        coldest.temperature = Math.min(1, contents.temperature);
        const added = Math.max(coldest.energy - contents.energy, quanta);
        contents.energy += added;
        return added / quantaPerJoule + 0;
      }),
    ignite: ({ place }: { place: Place }) => world.chemistry.ignite(store, vesselAt('ignite', place)),
    removeGas({ place, portion = {} }: At<{ portion?: GasPortion }>) {
      const vessel = vesselAt('remove', place);
      return exchange(store, 'remove', vessel, (contents) =>
        takePortion('remove', state, contents, vessel.volume, portion),
      );
    },
    transferGas({ place, to, portion = {} }: At<{ to: Place; portion?: GasPortion }>) {
      const operation = 'transferTo';
      const [source, target] = [vesselAt(operation, place), vesselAt(operation, to)];
      if (isSamePlace(source, target)) {
        throw invalidArgument(operation, 'the source and the target are one mixture. Pass another.');
      }
      return transfer(store, operation, source, target, (contents) =>
        takePortion(operation, state, contents, source.volume, portion),
      );
    },
  };
}
