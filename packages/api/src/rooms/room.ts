import { quantaPerMole } from '@orrery/atmos-core';
import {
  findOpenings,
  forEachVoxelOf,
  measureRegion,
  type Region,
  type RoomMap,
  VoxelVessel,
} from '@orrery/atmos-core/internal';
import { Int3 } from '@orrery/maths';
import { type Face, faces } from '../barriers/barrier.js';
import { staleHandle } from '../engine/lookup.js';

/** A room's gas, as it would be if it were stirred. */
export interface RoomGas {
  /** Pa. */
  readonly pressure: number;
  /** K, and 0 in vacuum. */
  readonly temperature: number;
  readonly totalMoles: number;
  /** For every registered gas. */
  readonly moles: Readonly<Record<string, number>>;
}

/** A face through which a room is open to space, seen from the room's voxel. */
export interface RoomOpening {
  readonly position: Int3;
  readonly face: Face;
}

/**
 * A live handle to connected open voxels. When rooms merge or split, one of them keeps its handle, and which one
 * depends on history. So keep a position in your state, and look the room up.
 */
export class Room {
  readonly #map: RoomMap;
  readonly #region: Region;

  /** @internal */
  constructor(map: RoomMap, region: Region) {
    this.#map = map;
    this.#region = region;
  }

  /** False once it has been merged into another room, or walled in. */
  get isAlive(): boolean {
    return this.#map.grid.isAlive && this.#map.regions.has(this.#region);
  }

  /** Its first voxel, in order of z, y and x: a name for it that is the same on every machine. */
  get anchor(): Int3 {
    return this.#live('anchor').anchor;
  }

  get voxelCount(): number {
    return this.#live('voxelCount').voxelCount;
  }

  /** m³. */
  get volume(): number {
    return this.#live('volume').voxelCount * this.#map.grid.store.rules.voxelVolume;
  }

  /** Whether it borders on void, or on the outside. */
  get isOpenToSpace(): boolean {
    return this.#live('isOpenToSpace').openParts.size > 0;
  }

  /** Where it is open to space, in order of z, y and x. */
  getOpenings(): RoomOpening[] {
    return findOpenings(this.#map, this.#live('getOpenings')).map(({ position, side }) => ({
      position,
      face: faces[side]!,
    }));
  }

  /** In order of z, y and x. */
  getVoxels(): Int3[] {
    const voxels: Int3[] = [];
    forEachVoxelOf(this.#live('getVoxels').parts, (chunk, slot) => {
      voxels.push(new VoxelVessel(chunk, slot).position);
    });
    return voxels.sort(Int3.compare);
  }

  /** Reads every voxel of the room. */
  measure(): RoomGas {
    const gas = measureRegion(this.#map, this.#live('measure'));
    return {
      pressure: gas.pressureIn(this.volume),
      temperature: gas.temperature,
      totalMoles: gas.amount / quantaPerMole,
      moles: Object.fromEntries(gas.gases.map(({ name }, id) => [name, gas.amounts[id]! / quantaPerMole])),
    };
  }

  #live(operation: string): Region {
    if (this.isAlive) return this.#region;
    throw staleHandle(operation, 'room');
  }
}
