import { storageAccessOf, type WatchedChunk } from '@orrery/atmos-core/internal';
import type { Int3 } from '@orrery/maths';
import { wrongValue } from '@orrery/runtime/engine';
import type { ContainerId } from '../mixtures/mixture.js';
import type { AtmosSimulationId } from '../positions.js';
import type { AtmosWorld } from '../world.js';

/** What may have changed, in no particular order. */
export interface GasChanges {
  /** By position in the chunk grid. Chunks that came or went are among them. */
  readonly chunks: readonly { readonly simulation: AtmosSimulationId; readonly position: Int3 }[];
  readonly containers: readonly ContainerId[];
  /** Whether any wall, barrier or chunk may have. */
  readonly walls: boolean;
}

/**
 * Notes which chunks and containers change, by ticks, edits or restores, so that your code can skip the rest without
 * looking at them. It may name more than has changed, and what it names depends on history. So use it to save work,
 * and never to decide a result.
 */
export class GasWatcher {
  readonly #chunks = new Set<WatchedChunk>();
  readonly #containers = new Set<number>();
  readonly #stop: () => void;
  #walls = false;

  constructor(world: AtmosWorld) {
    const access = storageAccessOf(world);
    if (!access) throw wrongValue('GasWatcher', 'the world', 'an AtmosWorld', world);
    this.#stop = access.gas.store.watchers.add({
      chunkChanged: (chunk) => void this.#chunks.add(chunk),
      containerChanged: (id) => void this.#containers.add(id),
      wallsChanged: () => {
        this.#walls = true;
      },
    });
  }

  /** The changes since the last call. */
  take(): GasChanges {
    const chunks: GasChanges['chunks'][number][] = [];
    for (const { grid, position } of this.#chunks)
      chunks.push({ simulation: grid.id as AtmosSimulationId, position });
    const changes = { chunks, containers: [...this.#containers] as ContainerId[], walls: this.#walls };
    this.#chunks.clear();
    this.#containers.clear();
    this.#walls = false;
    return changes;
  }

  dispose(): void {
    this.#stop();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
