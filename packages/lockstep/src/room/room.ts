import type { Command, Data, Recording, Simulation } from '@orrery/runtime';
import {
  cloneData,
  invalidArgument,
  Listeners,
  OrreryError,
  requireFunction,
  requireName,
  requireNumber,
  requireOptions,
  show,
} from '@orrery/runtime/engine';
import type { PlayerInfo, PresenceEvent, ServerStateKey, SharedGame } from '../definitions.js';
import { announce } from '../events.js';
import { announceDesync, type Desync } from '../match/desync.js';
import { ErrorReporter, type GameError, reasonOf } from '../match/mistakes.js';
import { encode } from '../protocol/codec.js';
import { isSameSecret } from '../protocol/keys.js';
import {
  badMessage,
  type Greeting,
  type Hello,
  Rejection,
  readClientMessage,
  readGreeting,
  requireSendable,
} from '../protocol/messages.js';
import { disposeGame, type Setup, startGame } from '../protocol/rules.js';
import type { Connection, Message, Receiver } from '../transports/transport.js';
import { type Identity, identify } from './admission.js';
import { Authority } from './authority.js';
import { foundedBy, newMatch, requireSameMatch } from './founding.js';
import { Link } from './link.js';
import { Match } from './match.js';
import { type RoomOptions, readSettings, roomOptionNames, type Settings } from './options.js';
import { decodeMatch, encodeMatch, type MatchState } from './saved-match.js';
import type { Seat } from './seat.js';

export const GREETING_SECONDS = 10;
/** A client of a run before these is told that it has lost every tick. */
const REMEMBERED_RUNS = 16;

export interface PresenceChange {
  readonly player: number;
  readonly event: PresenceEvent;
  /** The player's `joinData`, or what `authenticate` has put in its place. */
  readonly data: Data | undefined;
  /** Why the room ended the connection, if it did. */
  readonly reason: string | undefined;
}

/**
 * The server's side of a match. It knows no transport and no clock: give it connections, and call `update`. If it
 * cannot keep up, the match slows down. To store a match yourself, keep `saveMatch()` and the lines of `onLog`, and
 * give them to `Room.resume`.
 */
export class Room<World extends Simulation = Simulation, Context = unknown> {
  /** While it is true, no tick is ordered. Clients stay connected, and may come and go. */
  isPaused: boolean = false;
  readonly #settings: Settings;
  readonly #authority: Authority<World> | undefined;
  /** Every open connection, and its seat once it has one. */
  readonly #links = new Map<Link, Seat | undefined>();
  /** The latest message of each server state. */
  readonly #published = new Map<string, string>();
  readonly #onPresence = new Listeners<(change: PresenceChange) => void>();
  readonly #onDesync = new Listeners<(desync: Desync) => void>();
  readonly #onTick = new Listeners<(tickCount: number) => void>();
  readonly #onLog = new Listeners<(line: string) => void>();
  readonly #errors = new ErrorReporter();
  #match: Match | undefined;
  #isUpdating = false;
  #isDisposed = false;
  #finalRecordings: Recording[] | undefined;

  constructor(options: RoomOptions<World, Context> = {}) {
    const { game, save } = requireOptions('Room', options, roomOptionNames);
    this.#settings = readSettings('Room', options as RoomOptions);
    if (game === undefined) return;
    const started = startGame('Room', game, this.#settings.setup);
    try {
      this.#authority = new Authority(started, save, this.#settings.maxRecordingBytes, this.#errors);
    } catch (error) {
      disposeGame(started);
      throw error;
    }
    this.#match = this.#createMatch(newMatch(started.rules, started.setup, started.simulation.tickCount));
  }

  /**
   * Goes on with a match from what `saveMatch` returned and the lines that `onLog` has given since. Its seed, options
   * and seats are the stored ones. Clients that had seen later ticks are told when they return.
   */
  static async resume<World extends Simulation, Context = unknown>(
    options: RoomOptions<World, Context> & { readonly game: SharedGame<World> },
    stored: { readonly saved: Uint8Array; readonly log?: string | undefined },
  ): Promise<Room<World, Context>> {
    const saved = decodeMatch(stored?.saved, stored?.log ?? '');
    const { id, rules, setup, keys, commands, published, runId } = saved;
    const room = new Room({ ...options, seed: setup.seed, gameOptions: setup.gameOptions, save: undefined });
    try {
      const held = await room.#requireAuthority('Room.resume').resume(saved);
      const { tickCount } = room.simulation!;
      const earlierRuns = [...saved.earlierRuns, [runId, tickCount] as const].slice(-REMEMBERED_RUNS);
      room.#match = room.#createMatch({ id, rules, setup, tickCount, held, earlierRuns, keys, commands });
    } catch (error) {
      room.dispose();
      throw error;
    }
    for (const [key, message] of published) room.#published.set(key, message);
    return room;
  }

  /** Names the match for its whole life, wherever it is resumed. A room without a game has none until a player joins. */
  get matchId(): string | undefined {
    return this.#match?.start.id;
  }

  /** What the world was built from. */
  get setup(): Setup {
    return this.#match?.start.setup ?? this.#settings.setup;
  }

  /** Whether the match began in another room, so that what a new one needs has been done already. */
  get isResumed(): boolean {
    return (this.#match?.start.earlierRuns.length ?? 0) > 0;
  }

  /** The authority's world, or undefined without a game. Read it freely, and change it only through `apply`. */
  get simulation(): World | undefined {
    return this.#authority?.game.simulation;
  }

  /** The ticks that have been ordered. */
  get tickCount(): number {
    return this.#match?.sequencer.tickCount ?? 0;
  }

  /** Ticks a second. A room without a game has none until a player joins. */
  get tickRate(): number | undefined {
    return this.#match?.rules.tickRate;
  }

  /** The last `update` has left a tick waiting for a player's input, so the next should come soon. */
  get isTickOverdue(): boolean {
    return !this.isPaused && (this.#match?.sequencer.isOverdue ?? false);
  }

  /** Who has a seat, the longest seated first. The room does not wait for one who is stalled. */
  get players(): (PlayerInfo & { readonly isStalled: boolean })[] {
    return (this.#match?.seating.players ?? []).map(({ player, link, isStalled, data }) => ({
      player,
      isConnected: link !== undefined,
      isStalled,
      data,
    }));
  }

  get spectatorCount(): number {
    return this.#match?.seats.filter(({ isSpectator }) => isSpectator).length ?? 0;
  }

  /** Nobody has a seat or a connection. */
  get isEmpty(): boolean {
    return this.#links.size === 0 && !this.#match?.seats.length;
  }

  get isDisposed(): boolean {
    return this.#isDisposed;
  }

  /** Whether a client with this `seatKey` would return to a seat. */
  hasSeat(seatKey: string): boolean {
    return this.#match?.seating.find(seatKey)?.isSpectator === false;
  }

  /** Takes a new connection. Pass what arrives on it, and its end, to the result, which never throws for them. */
  accept(connection: Connection, context?: Context): Receiver {
    requireFunction('accept', 'connection.send', connection?.send);
    requireFunction('accept', 'connection.close', connection.close);
    const link = new Link(connection, this.#settings.limits, context);
    if (this.#isDisposed) link.close(new Rejection('room-closed', 'the room has closed.'));
    else this.#links.set(link, undefined);
    return { receive: (message) => this.#receive(link, message), close: () => this.#end(link) };
  }

  /** Orders the ticks that are due, at most a quarter of a second's. If the game throws, the room closes. */
  update(deltaSeconds: number): void {
    this.#requireOpen('update');
    requireNumber('update', 'deltaSeconds', deltaSeconds, 0);
    if (this.#isUpdating) throw new OrreryError('busy', 'update', 'the room is updating already.');
    for (const [link, seat] of this.#links) {
      const isSilent = !seat && link.ageSeconds > GREETING_SECONDS;
      const problem = isSilent
        ? new Rejection('timeout', 'no greeting came.', false)
        : link.update(deltaSeconds);
      if (problem || link.isClosed) this.#end(link, problem);
    }
    this.#isUpdating = true;
    try {
      this.#match?.update(deltaSeconds, () => this.isPaused || this.#isDisposed);
      if (this.#match?.hasWorld() === false) this.#abandonMatch();
    } catch (error) {
      // A listener has disposed the room in the middle of a tick.
      if (this.#isDisposed) return;
      this.#close(new Rejection('faulted', `the game failed on the server: ${reasonOf(error)}`));
      throw error;
    } finally {
      this.#isUpdating = false;
    }
  }

  /** Puts any command of the game or its engines into the next tick. If it throws there, it changes nothing. */
  apply(command: Command): void {
    this.#requireOpen('apply');
    const { type, member, args } = command ?? {};
    if (typeof type !== 'string' || typeof (member ?? '') !== 'string')
      throw invalidArgument('apply', `${show(command)} is not a command: { type, member?, args? }.`);
    if (!this.#match) {
      const problem = 'a room without a game has no match until its first player has joined.';
      throw new OrreryError('not-ready', 'apply', problem);
    }
    const copy = cloneData('apply', 'command', { type, member, args }) as Data;
    requireSendable('apply', copy);
    this.#match.sequencer.addCommand(copy);
  }

  /** Sends plain data to every client, now and when one joins, stamped with `tickCount`. */
  publish<Value>(state: ServerStateKey<Value>, value: Value): void {
    this.#requireOpen('publish');
    const key = requireName('publish', 'state.key', state?.key);
    const copy = cloneData('publish', key, value);
    requireSendable('publish', copy);
    const message = encode(['publish', key, this.tickCount, copy]);
    this.#published.set(key, message);
    for (const { link } of this.#match?.seats ?? []) link?.send(message);
  }

  /** Takes a player's seat away. The client's error has the code `kicked` and this reason. */
  kick(player: number, reason: string = 'the server has removed this player.'): void {
    const seat = this.#match?.seating.players.find((each) => each.player === player);
    if (!seat) throw new OrreryError('unknown-player', 'kick', `no seat belongs to player ${show(player)}.`);
    this.#match!.remove(seat, new Rejection('kicked', requireName('kick', 'reason', reason)));
  }

  /** The match so far: one recording, unless it has outgrown half of `maxRecordingBytes`. None without a game. */
  toRecordings(): Recording[] {
    return this.#finalRecordings ?? this.#authority?.toRecordings() ?? [];
  }

  /** The world, the seats and what has been published, for `Room.resume`. It holds the seats' keys: keep it secret. */
  saveMatch(): Uint8Array {
    this.#requireOpen('saveMatch');
    const { game } = this.#requireAuthority('saveMatch');
    const { state, runId } = this.#match!;
    return encodeMatch({ ...state, runId, published: [...this.#published] }, game);
  }

  /** Called with each line, its line feed included, that must be added to the last `saveMatch` to bring it up to date. */
  onLog(listener: (line: string) => void): () => void {
    return this.#onLog.subscribe('onLog', listener);
  }

  /**
   * Called with each part of the replay once it is complete, which while anyone listens is at least once a minute.
   * The part that is still growing is the last of `toRecordings`.
   */
  onRecording(listener: (part: Recording) => void): () => void {
    return this.#requireAuthority('onRecording').recordings.onPart.subscribe('onRecording', listener);
  }

  /** Called with what a handler has thrown, but for a player's refused command. With no listener it is logged. */
  onError(listener: (error: GameError) => void): () => void {
    return this.#errors.listeners.subscribe('onError', listener);
  }

  /** Called when a player joins, disconnects, reconnects or leaves. */
  onPresence(listener: (change: PresenceChange) => void): () => void {
    return this.#onPresence.subscribe('onPresence', listener);
  }

  /** Called once the peer has been put right. It has found the differences itself, and sends the first eight. */
  onDesync(listener: (desync: Desync) => void): () => void {
    return this.#onDesync.subscribe('onDesync', listener);
  }

  /** Called after each tick: the place for the server's own logic, and for `publish`. */
  onTick(listener: (tickCount: number) => void): () => void {
    return this.#onTick.subscribe('onTick', listener);
  }

  /** Like `dispose`, but nobody leaves: the clients connect again, to find the match wherever it is resumed. */
  suspend(): void {
    this.#close(new Rejection('moved', 'the match is moving to another server.', false));
  }

  /** Ends every connection, and disposes the simulation. `toRecordings` still works. */
  dispose(): void {
    this.#close(new Rejection('room-closed', 'the room has closed.'));
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #requireOpen(operation: string): void {
    if (this.#isDisposed)
      throw new OrreryError('disposed', operation, 'this room has closed. Create a new one.');
  }

  #requireAuthority(operation: string): Authority<World> {
    if (this.#authority) return this.#authority;
    throw invalidArgument(operation, 'only a room with a game has the world. Give it one.');
  }

  #createMatch(start: MatchState): Match {
    return new Match(start, this.#settings, this.#authority, {
      presence: ({ player, data }, event, reason) =>
        announce(this.#onPresence, { player, event, data, reason }),
      desync: (desync) => announceDesync(this.#onDesync, desync),
      tick: (tickCount) => announce(this.#onTick, tickCount),
      log: (line) => this.#onLog.isEmpty || announce(this.#onLog, `${line}\n`),
    });
  }

  #receive(link: Link, message: Message): void {
    this.#serve(link, () => {
      const seat = this.#links.get(link);
      if (typeof message === 'string') link.admit(message);
      if (!seat) this.#greet(link, readGreeting(message));
      else
        this.#match!.receive(
          seat,
          typeof message === 'string' ? readClientMessage(message) : new Uint8Array(message),
        );
    });
  }

  /** Whatever `work` throws ends this connection, and no other. */
  #serve(link: Link, work: () => void): void {
    if (link.isClosed) return;
    try {
      work();
    } catch (error) {
      if (error instanceof Rejection) return void this.#end(link, error);
      this.#end(link, new Rejection('faulted', 'the room could not serve this client.'));
      console.error(error);
    }
  }

  #greet(link: Link, greeting: Greeting): void {
    const { token, seatKey, data, isSpectator } = greeting[2];
    const credentials = encode([token ?? null, seatKey, data ?? null, isSpectator ?? false]);
    const answer = (identity: Identity): void => {
      link.admission = { credentials, identity };
      if (greeting[0] === 'ask') link.tell(['setup', this.setup]);
      else this.#seat(link, greeting[2], identity);
    };
    if (link.admission) {
      const { identity } = link.admission;
      if (!identity || link.admission.credentials !== credentials) throw badMessage('a second greeting');
      return void answer(identity);
    }
    if (this.#settings.token !== undefined && !isSameSecret(this.#settings.token, token ?? ''))
      throw new Rejection('wrong-token', 'the room needs another token.');
    link.admission = { credentials };
    const identity = this.hasSeat(seatKey)
      ? { data: this.#match!.seating.find(seatKey)!.data }
      : identify(this.#settings.authenticate, greeting[2], link.context, this.#errors);
    if (!(identity instanceof Promise)) return void answer(identity);
    identity.then(
      (known) => this.#serve(link, () => answer(known)),
      (rejection) => this.#end(link, rejection),
    );
  }

  #seat(link: Link, hello: Hello, identity: Identity): void {
    if (this.#match) requireSameMatch(this.#match.start, hello);
    if (this.#match?.hasWorld(hello) === false) this.#abandonMatch();
    this.#match ??= this.#createMatch(foundedBy(hello, this.#settings.setup));
    // Before the seat, whose listeners may publish something newer.
    for (const message of this.#published.values()) link.send(message);
    this.#links.set(link, this.#match.admit(link, hello, identity));
  }

  #end(link: Link, rejection?: Rejection): void {
    const seat = this.#links.get(link);
    this.#links.delete(link);
    if (seat?.link !== link) link.close(rejection);
    else if (rejection?.isFinal) this.#match?.remove(seat, rejection);
    else this.#match?.disconnect(seat, rejection);
  }

  /** Nobody has the world any more. Whoever waits for it connects again, and one of them starts a new match. */
  #abandonMatch(): void {
    this.#emptySeats(new Rejection('restarted', 'every peer that had the world has left.', false));
    this.#match = undefined;
  }

  #emptySeats(rejection: Rejection): void {
    for (const seat of [...(this.#match?.seats ?? [])]) this.#match?.remove(seat, rejection);
  }

  #close(rejection: Rejection): void {
    if (this.#isDisposed) return;
    this.#finalRecordings = this.toRecordings();
    if (rejection.isFinal) this.#emptySeats(rejection);
    this.#isDisposed = true;
    for (const link of this.#links.keys()) link.close(rejection);
    this.#links.clear();
    if (this.#authority) disposeGame(this.#authority.game);
  }
}
