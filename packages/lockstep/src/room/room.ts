import type { Command, Data, Recording, Simulation } from '@orrery/runtime';
import {
  callIsolated,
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
import type { PresenceEvent, ServerStateKey } from '../definitions.js';
import { announce } from '../events.js';
import type { Desync } from '../match/desync.js';
import { reasonOf } from '../match/frames.js';
import { encode } from '../protocol/codec.js';
import { isSameSecret } from '../protocol/keys.js';
import {
  badMessage,
  type Hello,
  Rejection,
  readClientMessage,
  requireSendable,
} from '../protocol/messages.js';
import { disposeGame, findMismatch, type Rules, startGame } from '../protocol/rules.js';
import type { Connection, Message, Receiver } from '../transports/transport.js';
import { Authority } from './authority.js';
import { Link } from './link.js';
import { Match } from './match.js';
import { type RoomOptions, readSettings, roomOptionNames, type Settings } from './options.js';
import type { Seat } from './seat.js';

export const GREETING_SECONDS = 10;

export interface PresenceChange {
  readonly player: number;
  readonly event: PresenceEvent;
  /** Why the room ended the connection, if it did. */
  readonly reason: string | undefined;
}

/** The server's side of a match. It knows no transport and no clock: give it connections, and call `update`. */
export class Room<World extends Simulation = Simulation> {
  readonly #settings: Settings;
  readonly #authority: Authority<World> | undefined;
  /** Every open connection, and its seat once it has one. */
  readonly #links = new Map<Link, Seat | undefined>();
  /** The latest message of each server state. */
  readonly #published = new Map<string, string>();
  readonly #onPresence = new Listeners<(change: PresenceChange) => void>();
  readonly #onDesync = new Listeners<(desync: Desync) => void>();
  readonly #onTick = new Listeners<(tickCount: number) => void>();
  #match: Match | undefined;
  #isUpdating = false;
  #isDisposed = false;
  #finalRecordings: Recording[] | undefined;

  constructor(options: RoomOptions<World> = {}) {
    const { game, seed } = requireOptions('Room', options, roomOptionNames);
    this.#settings = readSettings('Room', options);
    if (game === undefined) return;
    const started = startGame('Room', game, seed);
    this.#authority = new Authority(started, this.#settings.maxRecordingBytes);
    this.#match = this.#createMatch(started.rules, started.initial.tickCount);
  }

  /** The authority's world, or undefined without a game. Read it freely, and change it only through `apply`. */
  get simulation(): World | undefined {
    return this.#authority?.game.simulation;
  }

  /** The ticks that have been ordered. */
  get tickCount(): number {
    return this.#match?.sequencer.tickCount ?? 0;
  }

  /** Who has a seat, the longest seated first. The room does not wait for one who is stalled. */
  get players(): { readonly player: number; readonly isConnected: boolean; readonly isStalled: boolean }[] {
    return (this.#match?.seats ?? []).map(({ player, link, isStalled }) => ({
      player,
      isConnected: link !== undefined,
      isStalled,
    }));
  }

  get isDisposed(): boolean {
    return this.#isDisposed;
  }

  /** Takes a new connection. Pass what arrives on it, and its end, to the result, which never throws for them. */
  accept(connection: Connection): Receiver {
    requireFunction('accept', 'connection.send', connection?.send);
    requireFunction('accept', 'connection.close', connection.close);
    const link = new Link(connection, this.#settings.limits);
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
      this.#match?.update(deltaSeconds);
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
    const seat = this.#match?.seats.find((each) => each.player === player);
    if (!seat) throw new OrreryError('unknown-player', 'kick', `no seat belongs to player ${show(player)}.`);
    this.#match!.remove(seat, new Rejection('kicked', requireName('kick', 'reason', reason)));
  }

  /** The match so far: one recording, unless it has outgrown half of `maxRecordingBytes`. None without a game. */
  toRecordings(): Recording[] {
    return this.#finalRecordings ?? this.#authority?.toRecordings() ?? [];
  }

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

  #createMatch(rules: Rules, startTick: number): Match {
    return new Match(rules, startTick, this.#settings, this.#authority, {
      presence: (player, event, reason) => announce(this.#onPresence, { player, event, reason }),
      desync: (desync) => announce(this.#onDesync, desync),
      tick: (tickCount) => announce(this.#onTick, tickCount),
    });
  }

  #receive(link: Link, message: Message): void {
    if (link.isClosed) return;
    try {
      const seat = this.#links.get(link);
      if (typeof message === 'string') link.admit(message);
      const read = typeof message === 'string' ? readClientMessage(message) : new Uint8Array(message);
      if (seat) this.#match!.receive(seat, read);
      else if (read[0] === 'hello') this.#greet(link, read[2] as Hello);
      else throw badMessage('something before the greeting');
    } catch (error) {
      if (error instanceof Rejection) return void this.#end(link, error);
      this.#end(link, new Rejection('faulted', 'the room could not serve this client.'));
      callIsolated(() => {
        throw error;
      });
    }
  }

  #greet(link: Link, hello: Hello): void {
    const { token } = this.#settings;
    if (token !== undefined && !isSameSecret(token, hello.token ?? ''))
      throw new Rejection('wrong-token', 'the room needs another token.');
    const mismatch = this.#match && findMismatch(this.#match.rules, hello.rules);
    if (mismatch) throw new Rejection('other-rules', `${mismatch}. Use the same release on both.`);
    if (this.#match?.hasWorld(hello) === false) this.#abandonMatch();
    this.#match ??= this.#createMatch(hello.rules, hello.startTick);
    // Before the seat, whose listeners may publish something newer.
    for (const message of this.#published.values()) link.send(message);
    this.#links.set(link, this.#match.admit(link, hello));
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
    this.#emptySeats(rejection);
    this.#isDisposed = true;
    for (const link of this.#links.keys()) link.close(rejection);
    this.#links.clear();
    if (this.#authority) disposeGame(this.#authority.game);
  }
}
