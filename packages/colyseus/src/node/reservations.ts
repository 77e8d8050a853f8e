import type { Room } from '@orrery/lockstep';
import * as z from 'zod/mini';
import type { Ticket } from '../wire.js';

/** Beyond its seats and spectators, for those who return or are about to be told that the room is full. */
const SPARE_CONNECTIONS = 64;

interface Reservation extends Ticket {
  /** A free seat is being kept for it. */
  readonly holdsSeat: boolean;
  expiresAt: number;
}

let shape: z.ZodMiniType<{ orrery: Ticket }> | undefined;

/** The ticket among a client's Colyseus options, if it has a well-formed one. */
export function ticketOf(options: unknown): Ticket | undefined {
  shape ??= z.object({
    orrery: z.object({
      seatKey: z.string().check(z.maxLength(256)),
      isSpectator: z.optional(z.boolean()),
      isDirect: z.optional(z.boolean()),
      matchId: z.optional(z.string().check(z.maxLength(256))),
    }),
  });
  return z.safeParse(shape, options).data?.orrery;
}

/**
 * Colyseus counts connections, but a seat is also taken while its player is away, and a spectator takes none. This
 * counts seats, from the matchmaker's reservation until the player has one.
 */
export class Reservations {
  /** Closed to new players. */
  isLocked: boolean = false;
  readonly #room: Room;
  readonly #limits: { readonly maxPlayers: number; readonly maxSpectators: number };
  /** By Colyseus's session id. */
  readonly #all = new Map<string, Reservation>();

  constructor(room: Room, limits: { readonly maxPlayers: number; readonly maxSpectators: number }) {
    this.#room = room;
    this.#limits = limits;
  }

  get size(): number {
    for (const [id, { expiresAt }] of this.#all) if (expiresAt < performance.now()) this.#all.delete(id);
    return this.#all.size;
  }

  /** Whether a seat is free, or is being kept for this key. */
  hasSeatFor(seatKey?: string): boolean {
    if (this.isLocked) return false;
    const now = performance.now();
    const kept = new Set<string>();
    for (const each of this.#all.values())
      if (
        each.holdsSeat &&
        each.expiresAt >= now &&
        each.seatKey !== seatKey &&
        !this.#room.hasSeat(each.seatKey)
      )
        kept.add(each.seatKey);
    return this.#room.players.length + kept.size < this.#limits.maxPlayers;
  }

  /** False sends the matchmaker to another room. */
  reserve(sessionId: string, ticket: Ticket, seconds: number): boolean {
    const { maxPlayers, maxSpectators } = this.#limits;
    if (this.size >= maxPlayers + maxSpectators + SPARE_CONNECTIONS) return false;
    const isNewPlayer = !ticket.isSpectator && !this.#room.hasSeat(ticket.seatKey);
    const holdsSeat = isNewPlayer && this.hasSeatFor(ticket.seatKey);
    if (isNewPlayer && !holdsSeat && !ticket.isDirect) return false;
    this.#all.set(sessionId, { ...ticket, holdsSeat, expiresAt: performance.now() + 1000 * seconds });
    return true;
  }

  /** Whether this connection may take a new seat. */
  admits(sessionId: string): boolean {
    return this.#all.get(sessionId)?.holdsSeat === true || this.hasSeatFor();
  }

  connect(sessionId: string): void {
    const reservation = this.#all.get(sessionId);
    if (reservation) reservation.expiresAt = Infinity;
  }

  release(sessionId: string): void {
    this.#all.delete(sessionId);
  }
}
