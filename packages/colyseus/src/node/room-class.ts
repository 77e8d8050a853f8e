import {
  type AuthContext,
  type Client,
  Room as ColyseusRoom,
  ErrorCode,
  matchMaker,
  ServerError,
} from '@colyseus/core';
import type { Authenticate, Connection, Receiver, Room, Simulation } from '@orrery/lockstep';
import { Rejection } from '@orrery/lockstep/internal';
import { recordRoom } from '@orrery/lockstep/node';
import { driveRoom } from '@orrery/lockstep/node/internal';
import { callIsolated } from '@orrery/runtime/engine';
import { PIECE, PLACE, type Place, TEXT } from '../wire.js';
import { MatchKeeper } from './keeper.js';
import { type Listing, MatchOpener, type Opened } from './opening.js';
import { Reservations, ticketOf } from './reservations.js';
import {
  type HostSettings,
  type MatchRoom,
  type RoomClassOptions,
  readHostSettings,
} from './room-options.js';

/** How often the room list is brought up to date, and an empty room is noticed. */
const UPKEEP_MILLISECONDS = 250;
/** The life of a room that only tells a client where its match is. */
const SIGNPOST_MILLISECONDS = 15_000;

type ReserveSeat = (sessionId: string, options: unknown, ...rest: unknown[]) => Promise<boolean>;

interface Hosted extends Opened {
  readonly keeper: MatchKeeper;
  readonly reservations: Reservations;
}

function connectionOf(client: Client): Connection {
  return {
    send: (message) =>
      typeof message === 'string' ? client.send(TEXT, message) : client.sendBytes(PIECE, message),
    close: () => client.leave(),
    get bufferedBytes() {
      return (client.ref as { bufferedAmount?: number }).bufferedAmount ?? 0;
    },
  };
}

const isShuttingDown = (): boolean => matchMaker.state === matchMaker.MatchMakerState.SHUTTING_DOWN;

/** Joins Colyseus's life of a room to a lockstep room, and to the keeper of its store. */
abstract class MatchHost extends ColyseusRoom implements MatchRoom {
  override patchRate = UPKEEP_MILLISECONDS;
  protected abstract readonly settings: HostSettings;
  protected abstract readonly opener: MatchOpener;
  readonly #receivers = new Map<Client, Receiver>();
  #place: Place = { is: 'unavailable' };
  #hosted: Hosted | undefined;
  #stopDriving: (() => void) | undefined;
  #closing: Promise<void> | undefined;
  /** As the game has set it. The room is also hidden while it has no seat to give. */
  #isPrivate = false;
  #isHidden = false;
  #hasBeenJoined = false;

  constructor() {
    super();
    // Colyseus has no public hook that sees who a reservation is for.
    const self = this as unknown as { _reserveSeat: ReserveSeat };
    const reserve = self._reserveSeat.bind(this);
    self._reserveSeat = async (sessionId, options, ...rest) => {
      const ticket = ticketOf(options) ?? { seatKey: sessionId };
      const reservations = this.#hosted?.reservations;
      if (reservations?.reserve(sessionId, ticket, this.seatReservationTimeout) === false) return false;
      this.#updateVisibility();
      return reserve(sessionId, options, ...rest);
    };
  }

  get lockstep(): Room | undefined {
    return this.#hosted?.room;
  }

  get isWaitingForStore(): boolean {
    return this.#hosted?.keeper.mayRun === false;
  }

  override get locked(): boolean {
    return this.#hosted?.reservations.isLocked ?? false;
  }

  override async onCreate(options: Record<string, unknown>): Promise<void> {
    const { orrery: _ticket, ...clientOptions } = options;
    const matchId = ticketOf(options)?.matchId;
    this.autoDispose = false;
    this.onMessage(TEXT, (client, text: unknown) => {
      if (typeof text === 'string') this.#receivers.get(client)?.receive(text);
      else client.leave();
    });
    const found = await (matchId === undefined
      ? this.opener.begin(this.roomName, clientOptions, this.#authenticate)
      : this.opener.resume(matchId, this.roomId, this.#authenticate));
    if ('room' in found) return this.#host(found);
    this.#place = found;
    this.autoDispose = true;
    this.clock.setTimeout(() => this.disconnect(), SIGNPOST_MILLISECONDS);
    await super.setPrivate(true);
  }

  override onJoin(client: Client): void {
    client.send(PLACE, this.#place);
    if (!this.#hosted) return;
    this.#hasBeenJoined = true;
    this.#hosted.reservations.connect(client.sessionId);
    this.#receivers.set(client, this.#hosted.room.accept(connectionOf(client), client));
  }

  override onLeave(client: Client): void {
    this.#receivers.get(client)?.close();
    this.#receivers.delete(client);
    this.#hosted?.reservations.release(client.sessionId);
  }

  override onBeforeShutdown(): void {
    void this.#close('move').then(() => this.disconnect());
  }

  override onDispose(): Promise<void> {
    return this.#close(isShuttingDown() ? 'move' : 'end');
  }

  /** Colyseus's own lock would also keep out the players who return. */
  override async lock(): Promise<void> {
    // A process locks its rooms as it stops, and the next must not take that for the game's wish.
    if (this.#hosted && !isShuttingDown()) this.#hosted.reservations.isLocked = true;
    this.#updateVisibility();
  }

  override async unlock(): Promise<void> {
    if (this.#hosted) this.#hosted.reservations.isLocked = false;
    this.#updateVisibility();
  }

  override async setPrivate(isPrivate: boolean = true): Promise<void> {
    this.#isPrivate = isPrivate;
    this.#updateVisibility();
  }

  readonly #authenticate: Authenticate = (join) => {
    const { room, reservations } = this.#hosted!;
    const { sessionId, auth } = join.context as Client;
    if (!join.isSpectator && !reservations.admits(sessionId))
      throw new Rejection(
        'room-full',
        reservations.isLocked
          ? 'the match is closed to new players.'
          : 'all the seats of the room are taken.',
      );
    return this.settings.options.authenticate?.({ ...join, context: { room: room.matchId!, auth } });
  };

  async #host({ room, listing }: Opened): Promise<void> {
    const { store, record, onRoomOpen } = this.settings.options;
    const matchId = room.matchId!;
    const reservations = new Reservations(room, listing);
    const keeper = new MatchKeeper(room, {
      ...this.settings,
      owner: this.roomId,
      store,
      recorder: record === undefined ? undefined : recordRoom(room, { folder: record }),
      listing: () =>
        JSON.stringify({
          ...listing,
          isPrivate: this.#isPrivate,
          isLocked: this.locked,
          metadata: this.metadata,
        } satisfies Listing),
      onMissing: () => void this.setMetadata(this.metadata).catch(console.error),
      onFenced: () => void this.#close('fenced').then(() => this.#leaveColyseus()),
    });
    this.#hosted = { room, listing, keeper, reservations };
    this.#place = { is: 'here', matchId };
    reservations.isLocked = listing.isLocked ?? false;
    this.#isPrivate ||= listing.isPrivate ?? false;
    await this.setMatchmaking({
      metadata: listing.metadata ?? this.metadata,
      matchId,
      maxPlayers: listing.maxPlayers,
    });
    onRoomOpen?.(room, matchId, this);
    this.#updateVisibility();
    await keeper.start();
    if (this.#closing) throw new Error('another room has taken the match');
    this.clock.setInterval(() => this.#keepUp(), UPKEEP_MILLISECONDS);
    const onError = (error: unknown): void => void this.#close('end', error).then(() => this.disconnect());
    this.#stopDriving = driveRoom(room, { mayTick: () => keeper.mayRun, onError });
  }

  /** It does nothing for a room that is still being created, which Colyseus discards by itself. */
  #leaveColyseus(): void {
    if (this.#stopDriving) void this.disconnect();
  }

  #keepUp(): void {
    const { room, reservations } = this.#hosted!;
    const isAwaited = !this.#hasBeenJoined && this.clock.elapsedTime < 1000 * this.seatReservationTimeout;
    const isOver = room.isDisposed || (room.isEmpty && reservations.size === 0 && !isAwaited);
    if (isOver && !this.#closing) void this.#close('end').then(() => this.disconnect());
    this.#updateVisibility();
  }

  #updateVisibility(): void {
    if (!this.#hosted) return;
    const isHidden =
      this.#isPrivate || this.#closing !== undefined || !this.#hosted.reservations.hasSeatFor();
    if (isHidden !== this.#isHidden) super.setPrivate(isHidden).catch(console.error);
    this.#isHidden = isHidden;
  }

  #close(way: 'end' | 'move' | 'fenced', error?: unknown): Promise<void> {
    this.#closing ??= this.#hosted ? this.#closeMatch(this.#hosted, way, error) : Promise.resolve();
    return this.#closing;
  }

  async #closeMatch({ room, keeper }: Hosted, way: 'end' | 'move' | 'fenced', error: unknown): Promise<void> {
    const { store, onRoomClose } = this.settings.options;
    const report = (cause: unknown): void =>
      console.error(`Orrery: match ${room.matchId} could not be stored.`, cause);
    this.#stopDriving?.();
    // A resumed match that could not be opened here is not over.
    const isMoving = store && !room.isDisposed && (way !== 'end' || (room.isResumed && !this.#stopDriving));
    if (isMoving) {
      if (way !== 'fenced') await keeper.handOver().catch(report);
      room.suspend();
    } else {
      room.dispose();
      await keeper.end().catch(report);
    }
    this.opener.forget(room);
    if (onRoomClose) callIsolated(() => onRoomClose(room, room.matchId!, error));
    else if (error !== undefined)
      console.error(`Orrery: match ${room.matchId} has ended on an error.`, error);
  }
}

/** A Colyseus room class that runs `game` as its authority. Pass it to `server.define`, or extend it first. */
export function createRoomClass<World extends Simulation>(
  options: RoomClassOptions<World>,
): new () => MatchRoom<World> {
  const settings = readHostSettings('createRoomClass', options as unknown as RoomClassOptions);
  const opener = new MatchOpener(settings);
  class GameRoom extends MatchHost {
    protected readonly settings = settings;
    protected readonly opener = opener;
  }
  const { onAuth } = options;
  if (onAuth) {
    GameRoom.onAuth = async (
      token: string,
      given: Record<string, unknown>,
      context: AuthContext,
    ): Promise<unknown> => {
      try {
        return (await onAuth(token, given, context)) ?? true;
      } catch (error) {
        // Under any other code, a client would take it for a passing fault, and try again.
        throw new ServerError(ErrorCode.AUTH_FAILED, error instanceof Error ? error.message : String(error));
      }
    };
  }
  return GameRoom as unknown as new () => MatchRoom<World>;
}
