import {
  type Grid,
  type Region,
  type RegionSummary,
  type RoomChange,
  RoomMap,
} from '@orrery/atmos-core/internal';
import { Int3 } from '@orrery/maths';
import { Listeners } from '@orrery/runtime/engine';
import type { WorldState } from '../engine/world-state.js';
import { requirePosition, type VoxelPosition } from '../positions.js';
import { Room } from './room.js';

/** A room as it was at one moment. */
export interface RoomSummary {
  /** Its first voxel, in order of z, y and x. */
  readonly anchor: Int3;
  /** m³. */
  readonly volume: number;
  readonly isOpenToSpace: boolean;
}

export interface RoomEvent {
  /** A `'breach'` opens rooms to space, and a `'seal'` closes them off from it. */
  readonly type: 'split' | 'merge' | 'breach' | 'seal';
  /** The rooms that it happened to. */
  readonly before: readonly RoomSummary[];
  /** What they became. */
  readonly after: readonly RoomSummary[];
}

/**
 * A simulation's rooms: its open voxels, divided by solid ones and by barriers that are less than a tenth open. Void
 * and the outside are in no room, and links do not join rooms. They are found when first asked for, and from then on
 * a change of the walls costs about as much as the chunk that it is in.
 */
export class AtmosRooms {
  readonly #state: WorldState;
  readonly #live: (operation: string) => Grid;
  readonly #handles = new WeakMap<Region, Room>();
  readonly #listeners = new Listeners<(event: RoomEvent) => void>();
  #events: RoomEvent[] = [];
  #map: RoomMap | undefined;

  /** @internal */
  constructor(state: WorldState, live: (operation: string) => Grid) {
    this.#state = state;
    this.#live = live;
  }

  /** The room that a voxel is in. */
  at(position: VoxelPosition): Room | undefined {
    const map = this.#open('rooms.at');
    const region = map.regionAt(requirePosition('rooms.at', 'position', position));
    return region && this.#handleOf(map, region);
  }

  /** In order of anchor. */
  list(): Room[] {
    const map = this.#open('rooms.list');
    return [...map.regions]
      .sort((a, b) => Int3.compare(a.anchor, b.anchor))
      .map((region) => this.#handleOf(map, region));
  }

  /**
   * Calls `listener` at the end of each tick, for the changes since the last. A restore reports none. A listener may
   * only read, so rules of your game should look at the rooms themselves. Returns the function that unsubscribes.
   */
  onChange(listener: (event: RoomEvent) => void): () => void {
    const map = this.#open('rooms.onChange');
    const stop = this.#listeners.subscribe('rooms.onChange', listener);
    map.update();
    map.onChange = (change) => this.#events.push(this.#describe(change));
    return () => {
      stop();
      if (this.#listeners.isEmpty) map.onChange = undefined;
    };
  }

  #open(operation: string): RoomMap {
    const grid = this.#live(operation);
    if (this.#map) return this.#map;
    const map = new RoomMap(grid);
    const stop = grid.store.watchers.add({
      wallsChanged: (chunk) => chunk.grid === grid && map.markStale(chunk.position),
      tickEnded: () => (grid.isAlive ? this.#report(map) : stop()),
      restored: () => {
        if (map.onChange) map.update();
        this.#events = [];
      },
    });
    this.#map = map;
    return map;
  }

  #report(map: RoomMap): void {
    if (map.onChange) map.update();
    for (const event of this.#events.splice(0))
      this.#state.readOnly(() => this.#listeners.notify((listener) => listener(event)));
  }

  #describe({ type, before, after }: RoomChange): RoomEvent {
    const summarize = ({ voxelCount, ...rest }: RegionSummary): RoomSummary => ({
      ...rest,
      volume: voxelCount * this.#state.config.voxelVolume,
    });
    return { type, before: before.map(summarize), after: after.map(summarize) };
  }

  #handleOf(map: RoomMap, region: Region): Room {
    if (!this.#handles.has(region)) this.#handles.set(region, new Room(map, region));
    return this.#handles.get(region)!;
  }
}
