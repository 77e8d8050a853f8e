// What the transport and the room class say to each other around the lockstep protocol.

/** The types of Colyseus messages: a lockstep text, a piece of a checkpoint, and a `Place`. */
export const TEXT = 'o';
export const PIECE = 'o-piece';
export const PLACE = 'o-place';

/** The name under which `startServer` defines its room, and which a transport asks for unless it is told another. */
export const DEFAULT_ROOM_NAME = 'game';

/** It travels among the Colyseus options of each join, as `orrery`. */
export interface Ticket {
  readonly seatKey: string;
  readonly isSpectator?: boolean | undefined;
  /** It has asked for this very room, so it is answered there even if no seat is free. */
  readonly isDirect?: boolean | undefined;
  /** With `create`: this match is to be resumed, or found, in place of a new one. */
  readonly matchId?: string | undefined;
}

/** A room's first message: the match runs here, runs in another room, is gone, or cannot be had just now. */
export type Place =
  | { readonly is: 'here'; readonly matchId: string }
  | { readonly is: 'elsewhere'; readonly roomId: string }
  | { readonly is: 'gone' | 'unavailable' };
