import type { Data } from '@orrery/runtime';
import type { Entry } from '../match/frames.js';
import type { StateHeader } from '../protocol/messages.js';
import type { Inflow, Outflow } from '../protocol/pieces.js';
import type { Link } from './link.js';
import type { Limits } from './options.js';
import { BURST_SECONDS, TokenBucket } from './token-bucket.js';

export const MAX_LOADS_A_MINUTE = 10;
/** In place of a player's number. */
export const SPECTATOR = -1;

/** A seat's need of a checkpoint, from when it arises until the client has loaded one. */
export interface Need {
  /** The earliest tick that will do. */
  readonly fromTick: number;
  readonly desync: StateHeader['desync'];
  /** It could not complete a checkpoint from its own first state, so it gets every block. */
  readonly isWhole: boolean;
  /** Set once a checkpoint is on its way. */
  sent?: { readonly tickCount: number; readonly uploader: Seat | undefined } | undefined;
}

/** A request that a peer supply a checkpoint. */
export interface UploadRequest {
  readonly tickCount: number;
  readonly hash: string;
  readonly held: readonly Entry[];
  readonly isWhole: boolean;
  seconds: number;
  inflow?: Inflow;
  /** The peer says that its checkpoint is over the limit. */
  isTooLarge?: boolean;
}

/** One client's place in a match. A player's outlasts a connection. */
export class Seat {
  readonly player: number;
  /** Undefined until its player returns to a match that a peer has brought. */
  key: string | undefined;
  readonly seatedTick: number;
  readonly data: Data | undefined;
  link: Link | undefined;
  awaySeconds: number = 0;

  /** The number of the last command taken. */
  accepted: number = 0;
  readonly actions: TokenBucket;
  queue: { readonly tick: number; readonly entry: Entry }[] = [];
  /** It has sent everything for the ticks up to this one. */
  throughTick: number = -1;
  /** The room does not wait for it until it is on time again. */
  isStalled: boolean = true;

  /** The last frame sent, or undefined while it has no world to run frames on. */
  sentTick: number | undefined;
  /** The last tick whose hash it has reported, and the last at which that was right. */
  reportedTick: number = -1;
  agreedTick: number = -1;
  /** It has been told that no checkpoint before this tick will be asked for. */
  keptTick: number = -1;

  /** Its client has loaded or founded this run's world, and has not been found wrong since. */
  hasWorld: boolean = false;
  need: Need | undefined;
  outflow: Outflow | undefined;
  upload: UploadRequest | undefined;
  /** How often a checkpoint of its own was late or unusable. */
  failures: number = 0;
  /** Each checkpoint costs someone a compression. */
  readonly loads: TokenBucket = new TokenBucket(MAX_LOADS_A_MINUTE, MAX_LOADS_A_MINUTE / 60);

  constructor(
    player: number,
    key: string | undefined,
    seatedTick: number,
    data: Data | undefined,
    limits: Limits,
  ) {
    this.player = player;
    this.key = key;
    this.seatedTick = seatedTick;
    this.data = data;
    this.actions = new TokenBucket(limits.maxActionsPerSecond * BURST_SECONDS, limits.maxActionsPerSecond);
  }

  get isSpectator(): boolean {
    return this.player === SPECTATOR;
  }

  /** A player, connected, and with a world that is right as far as the room knows. */
  get isPlaying(): boolean {
    return this.link !== undefined && this.need === undefined && !this.isSpectator;
  }
}
