import type { Connection } from '../transports/transport.js';
import { badMessage, PIECE_BYTES } from './messages.js';

/** Bulk data waits while a connection holds more than this, so that it never counts as a backlog. */
const WINDOW_BYTES = 256 * 1024;

export function hasSpace(connection: Connection): boolean {
  return (connection.bufferedBytes ?? 0) < WINDOW_BYTES;
}

/** A checkpoint on its way out. */
export class Outflow {
  #rest: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.#rest = bytes;
  }

  /** Sends what fits, and returns whether that was the end. */
  pour(connection: Connection): boolean {
    while (this.#rest.length > 0 && hasSpace(connection)) {
      connection.send(this.#rest.subarray(0, PIECE_BYTES));
      this.#rest = this.#rest.subarray(PIECE_BYTES);
    }
    return this.#rest.length === 0;
  }
}

/** A checkpoint on its way in. Memory follows what has come, not what was announced. */
export class Inflow {
  receivedBytes: number = 0;
  readonly #bytes: number;
  readonly #pieces: Uint8Array[] = [];

  constructor(bytes: number) {
    this.#bytes = bytes;
  }

  /** Returns the whole, if this was its last piece. */
  add(piece: Uint8Array): Uint8Array | undefined {
    if (piece.length === 0 || piece.length !== Math.min(PIECE_BYTES, this.#bytes - this.receivedBytes))
      throw badMessage('a piece of a checkpoint with the wrong size');
    this.#pieces.push(new Uint8Array(piece));
    this.receivedBytes += piece.length;
    if (this.receivedBytes < this.#bytes) return undefined;
    const whole = new Uint8Array(this.#bytes);
    for (const [index, each] of this.#pieces.entries()) whole.set(each, index * PIECE_BYTES);
    return whole;
  }
}
