import type { Int3 } from '@orrery/maths';

export interface WatchedChunk {
  readonly grid: { readonly id: number };
  readonly position: Int3;
}

/** Hears of changes, restores included, so that what is derived from the gas costs only what has changed. */
export interface Watcher {
  /** Anything in a chunk may have changed. */
  chunkChanged?(chunk: WatchedChunk): void;
  /** Where gas can go in a chunk may have changed, or the chunk has come or gone. */
  wallsChanged?(chunk: WatchedChunk): void;
  containerChanged?(id: number): void;
  tickEnded?(): void;
  restored?(): void;
}

/** A world's watchers. While storage changes they only take notes, since it may be half written. */
export class Watchers {
  #list: readonly Watcher[] = [];

  /** Returns the function that removes it. */
  add(watcher: Watcher): () => void {
    this.#list = [...this.#list, watcher];
    return () => {
      this.#list = this.#list.filter((other) => other !== watcher);
    };
  }

  chunkChanged(chunk: WatchedChunk): void {
    for (const watcher of this.#list) watcher.chunkChanged?.(chunk);
  }

  wallsChanged(chunk: WatchedChunk): void {
    for (const watcher of this.#list) watcher.wallsChanged?.(chunk);
    this.chunkChanged(chunk);
  }

  containerChanged(id: number): void {
    for (const watcher of this.#list) watcher.containerChanged?.(id);
  }

  tickEnded(): void {
    for (const watcher of this.#list) watcher.tickEnded?.();
  }

  restored(): void {
    for (const watcher of this.#list) watcher.restored?.();
  }
}
