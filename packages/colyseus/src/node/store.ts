/** A room's right to run a match. It ends by itself, so a dead process blocks its matches only for that long. */
export interface Lease {
  readonly matchId: string;
  /** The id of the Colyseus room that holds it. */
  readonly owner: string;
  /** From now. 0 gives it up. */
  readonly seconds: number;
}

export interface MatchUpdate {
  /** A new `saveMatch`, which replaces the stored one and empties the log. */
  readonly saved?: Uint8Array | undefined;
  /** Lines to add to the log. */
  readonly log: string;
  /** What Colyseus shows of the room, as JSON. */
  readonly listing: string;
}

export type Claim =
  | ({ readonly status: 'claimed'; readonly saved: Uint8Array } & MatchUpdate)
  | { readonly status: 'held'; readonly owner: string }
  | { readonly status: 'gone' };

/** Where matches outlive their process. Each call must be atomic among all the processes that share the store. */
export interface MatchStore {
  /** Takes a match whose lease has ended. From then on, its last owner is fenced off. */
  claim(lease: Lease): Promise<Claim>;
  /**
   * Stores an update and renews the lease, also one that has ended, unless the match has been claimed or ended
   * since (`fenced`), or the store lacks it and the update has no `saved` (`missing`).
   */
  write(lease: Lease, update: MatchUpdate): Promise<'written' | 'fenced' | 'missing'>;
  /** Deletes the owner's match, and remembers that it is over. */
  end(lease: Lease): Promise<void>;
}

/** How long a store keeps a match that nobody writes to. */
export const KEEP_SECONDS = 3600;
