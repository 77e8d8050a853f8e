import type { PresenceEvent } from '../definitions.js';
import type { Desync, WireDifference } from '../match/desync.js';
import { type Entry, isInput, reasonOf } from '../match/frames.js';
import { createKey, isSameSecret } from '../protocol/keys.js';
import { badMessage, type ClientMessage, type Hello, Rejection } from '../protocol/messages.js';
import { hasSpace, Outflow } from '../protocol/pieces.js';
import type { Rules } from '../protocol/rules.js';
import type { Authority } from './authority.js';
import { HashChecker } from './hash-checker.js';
import type { Link } from './link.js';
import type { Settings } from './options.js';
import { MAX_LOADS_A_MINUTE, type Need, Seat } from './seat.js';
import { Sequencer } from './sequencer.js';
import { SnapshotSource } from './snapshot-source.js';

/** Ticks are kept for this long. A client that is further behind is disconnected, and loads a checkpoint. */
const HISTORY_SECONDS = 30;
/** A client that returns within this goes on without a checkpoint. The rest of the history is for catching up. */
const RESUME_SECONDS = 20;
/** A joining client may be given a checkpoint that is this old, if one is at hand. */
const SNAPSHOT_SECONDS = 2;
const MAX_HASH_SECONDS = 5;

interface MatchEvents {
  presence(player: number, event: PresenceEvent, reason?: string): void;
  desync(desync: Desync): void;
  tick(tickCount: number): void;
}

/** One run of a game in a room: its seats, and what passes between them and the sequence of ticks. */
export class Match {
  readonly rules: Rules;
  /** In order of seniority. */
  readonly seats: Seat[] = [];
  readonly sequencer: Sequencer;
  readonly #id = createKey();
  readonly #settings: Settings;
  readonly #authority: Authority | undefined;
  readonly #events: MatchEvents;
  readonly #hashInterval: number;
  readonly #hashChecker: HashChecker;
  readonly #snapshots: SnapshotSource;
  #needsFounder: boolean;

  constructor(
    rules: Rules,
    startTick: number,
    settings: Settings,
    authority: Authority | undefined,
    events: MatchEvents,
  ) {
    this.rules = rules;
    this.#settings = settings;
    this.#authority = authority;
    this.#events = events;
    this.#needsFounder = !authority;
    this.#hashInterval = Math.min(
      settings.hashInterval ?? this.#ticksIn(0.25),
      this.#ticksIn(MAX_HASH_SECONDS),
    );
    this.sequencer = new Sequencer(rules, this.seats, startTick, settings.stallSeconds);
    this.#snapshots = new SnapshotSource(this.seats, settings.limits.maxCheckpointBytes);
    this.#hashChecker = new HashChecker(this.seats, startTick, this.#hashInterval, (seat, tickCount) =>
      this.#require(seat, tickCount, { tickCount, agreedTickCount: seat.agreedTick }),
    );
    this.#openCheck();
  }

  /** Whether anyone would still have the world if `hello` were let in. If not, the match is over. */
  hasWorld(hello?: Hello): boolean {
    const returning = hello && this.#seatOf(hello);
    const keepsWorld = (seat: Seat): boolean =>
      seat === returning ? this.#canResume(seat, hello!) : seat.need === undefined;
    return this.#authority !== undefined || this.seats.some(keepsWorld);
  }

  /** Gives a connection the seat that it had, or a new one. */
  admit(link: Link, hello: Hello): Seat {
    const known = this.#seatOf(hello);
    const seat = known ?? this.#addSeat(hello.seatKey);
    this.disconnect(seat, new Rejection('replaced', 'another connection has taken this seat.'));
    const start = this.#needsFounder ? 'found' : known && this.#canResume(seat, hello) ? 'resume' : 'load';
    this.#needsFounder = false;
    seat.link = link;
    seat.sentTick = { found: this.sequencer.tickCount, resume: hello.resume?.[1], load: undefined }[start];
    const { player, seatedTick, accepted } = seat;
    const { maxMessageBytes, maxQueuedCommands } = this.#settings.limits;
    const terms = { hashInterval: this.#hashInterval, maxMessageBytes, maxQueuedCommands };
    link.tell(['welcome', { matchId: this.#id, player, seatedTick, accepted, start, ...terms }]);
    this.#announce(seat, known ? 'reconnect' : 'join');
    if (start === 'load') {
      const fromTick = (this.#hashChecker.base?.tickCount ?? 0) - this.#ticksIn(SNAPSHOT_SECONDS);
      this.#require(seat, fromTick, seat.need?.desync);
    }
    this.#feed(seat);
    return seat;
  }

  /** Throws a `Rejection` for a message that the seat may not send. */
  receive(seat: Seat, message: ClientMessage | Uint8Array): void {
    if (message instanceof Uint8Array) this.#snapshots.addPiece(seat, message);
    else if (message[0] === 'to') seat.throughTick = Math.max(seat.throughTick, message[1]);
    else if (message[0] === 'do') this.#enqueue(seat, message);
    else if (message[0] === 'ping') seat.link!.tell(['pong', message[1]]);
    else if (message[0] === 'hashes') this.#takeHashes(seat, message[1], message[2]);
    else if (message[0] === 'upload') this.#snapshots.beginUpload(seat, message[1]);
    else if (message[0] === 'loaded') this.#finishLoad(seat, message[1]);
    else if (message[0] === 'unloadable') this.#retryLoad(seat);
    else if (message[0] === 'leave') this.remove(seat);
    else throw badMessage('a second greeting');
  }

  /** Ends a seat's connection, and keeps the seat. */
  disconnect(seat: Seat, rejection?: Rejection): void {
    if (!seat.link) return;
    this.#unlink(seat, rejection);
    // Its inputs are released, and it sends them again when it returns.
    seat.queue = seat.queue.filter(({ entry }) => !isInput(this.rules, entry));
    this.#announce(seat, 'disconnect', rejection?.message);
  }

  remove(seat: Seat, rejection?: Rejection): void {
    if (!this.seats.includes(seat)) return;
    this.#unlink(seat, rejection);
    this.seats.splice(this.seats.indexOf(seat), 1);
    this.#hashChecker.withdraw(seat);
    this.#announce(seat, 'leave', rejection?.message);
  }

  update(seconds: number): void {
    const { sequencer } = this;
    sequencer.update(seconds);
    while ((this.#authority?.isReady ?? true) && sequencer.isDue()) {
      const frame = sequencer.seal();
      // Sent first, so that the clients need not wait for the room's own tick.
      for (const seat of [...this.seats]) this.#feed(seat);
      this.#authority?.run(frame, sequencer.held);
      if (frame.tick % this.#hashInterval === 0) this.#openCheck();
      this.#events.tick(frame.tick);
    }
    const horizon = sequencer.tickCount - this.#ticksIn(HISTORY_SECONDS);
    for (const seat of [...this.seats]) this.#age(seat, seconds, horizon);
    sequencer.forgetThrough(Math.min(horizon, this.#hashChecker.base?.tickCount ?? 0));
    this.#hashChecker.update(seconds, sequencer.oldestTick);
    this.#snapshots.update(seconds, sequencer.oldestTick);
    const refusal = this.#snapshots.takeRefusal();
    for (const seat of [...this.seats]) {
      if (refusal && seat.need && !seat.need.sent) this.remove(seat, refusal);
      else this.#feed(seat);
    }
  }

  #ticksIn(seconds: number): number {
    return Math.ceil(seconds * this.rules.tickRate);
  }

  #seatOf({ seatKey }: Hello): Seat | undefined {
    return this.seats.find(({ key }) => isSameSecret(key, seatKey));
  }

  #canResume(seat: Seat, { resume }: Hello): boolean {
    const { tickCount, oldestTick } = this.sequencer;
    if (seat.need || resume?.[0] !== this.#id || resume[1] > tickCount || resume[1] < oldestTick)
      return false;
    return tickCount - this.#progressOf(seat) <= this.#ticksIn(RESUME_SECONDS);
  }

  /** The last tick that a seat is known to have reached, or is about to load. */
  #progressOf({ need, reportedTick, seatedTick }: Seat): number {
    if (need) return need.sent?.tickCount ?? this.sequencer.tickCount;
    return reportedTick < 0 ? seatedTick : reportedTick;
  }

  #addSeat(key: string): Seat {
    const { maxPlayers } = this.#settings;
    if (this.seats.length >= maxPlayers)
      throw new Rejection('room-full', `all ${maxPlayers} seats of the room are taken.`);
    let player = 0;
    while (this.seats.some((seat) => seat.player === player)) player++;
    const seat = new Seat(player, key, this.sequencer.tickCount);
    this.seats.push(seat);
    return seat;
  }

  #unlink(seat: Seat, rejection: Rejection | undefined): void {
    const { link } = seat;
    Object.assign(seat, { link: undefined, outflow: undefined, upload: undefined, sentTick: undefined });
    Object.assign(seat, { awaySeconds: 0, throughTick: -1, isStalled: true });
    link?.close(rejection);
  }

  #announce({ player }: Seat, event: PresenceEvent, reason?: string): void {
    this.sequencer.addPresence(player, event);
    this.#events.presence(player, event, reason);
  }

  #age(seat: Seat, seconds: number, horizon: number): void {
    seat.loads.refill(seconds);
    if (!seat.link) {
      seat.awaySeconds += seconds;
      if (seat.awaySeconds > this.#settings.reconnectSeconds) this.remove(seat);
    } else if (Math.min(this.#progressOf(seat), seat.sentTick ?? Infinity) < horizon) {
      const reason = `this client is more than ${HISTORY_SECONDS} seconds behind.`;
      this.disconnect(seat, new Rejection('too-slow', reason, false));
    }
  }

  #openCheck(): void {
    const { tickCount, held } = this.sequencer;
    this.#hashChecker.open({ tickCount, held, ...this.#authority?.check() });
  }

  #enqueue(seat: Seat, [, sequence, tick, number, args]: Extract<ClientMessage, { 0: 'do' }>): void {
    const [key, role] = this.rules.commands[number] ?? [];
    if (key === undefined || role === 'presence') throw badMessage('a command that players may not send');
    if (sequence <= seat.accepted) return;
    const { player } = seat;
    const limit = this.#settings.limits.maxQueuedCommands;
    if (seat.queue.length >= limit)
      throw new Rejection(
        'limit-exceeded',
        `this client has more than ${limit} commands waiting, the room's limit.`,
      );
    seat.accepted = sequence;
    try {
      if (role === 'action' || args !== undefined) {
        // Copies, since neither check may change what the others receive.
        this.#authority?.game.commands[number]?.parse?.({ player, args: structuredClone(args) });
        this.#settings.validate?.({ player, key, args: structuredClone(args) });
      }
    } catch (error) {
      seat.link?.tell(['refused', sequence, reasonOf(error).slice(0, 1000)]);
      return;
    }
    const entry: Entry = args === undefined ? [player, sequence, number] : [player, sequence, number, args];
    seat.queue.push({ tick, entry });
  }

  #takeHashes(seat: Seat, firstTick: number, hashes: readonly string[]): void {
    this.#hashChecker.report(seat, firstTick, hashes);
    const { base } = this.#hashChecker;
    if (base && !seat.need) seat.link?.tell(['keep', Math.min(base.tickCount, seat.reportedTick)]);
  }

  /** Has a checkpoint sent to a seat, as soon as there is one. */
  #require(seat: Seat, fromTick: number, desync: Need['desync']): void {
    seat.need = { fromTick: Math.max(fromTick, desync?.tickCount ?? 0), desync };
    seat.isStalled = true;
    this.#hashChecker.withdraw(seat);
    if (seat.loads.take(1)) return void this.#feed(seat);
    const cause = desync ? ', because its world keeps differing from the others' : '';
    const reason = `this client has needed more than ${MAX_LOADS_A_MINUTE} checkpoints in a minute${cause}.`;
    this.remove(seat, new Rejection(desync ? 'desync' : 'limit-exceeded', reason));
  }

  #sentTo({ need }: Seat): Need & { readonly sent: NonNullable<Need['sent']> } {
    if (!need?.sent) throw badMessage('an answer to a checkpoint that was not sent');
    return { ...need, sent: need.sent };
  }

  #finishLoad(seat: Seat, differences: readonly WireDifference[]): void {
    const { desync, sent } = this.#sentTo(seat);
    seat.need = undefined;
    seat.reportedTick = seat.agreedTick = sent.tickCount;
    if (desync)
      this.#events.desync({ player: seat.player, ...desync, comparedTickCount: sent.tickCount, differences });
  }

  #retryLoad(seat: Seat): void {
    const { fromTick, desync, sent } = this.#sentTo(seat);
    if (sent.uploader) this.#snapshots.distrust(sent.uploader);
    seat.outflow = seat.sentTick = undefined;
    this.#require(seat, fromTick, desync);
  }

  /** Sends a seat what it lacks, as far as its connection has space. */
  #feed(seat: Seat): void {
    const { link, need } = seat;
    const { sequencer } = this;
    if (!link) return;
    this.#pour(seat, link);
    if (!need || need.sent) return;
    const snapshot = this.#snapshots.get(
      Math.max(need.fromTick, sequencer.oldestTick),
      this.#hashChecker.base,
    );
    if (!snapshot) return;
    const { tickCount, hash, held, bytes, uploader } = snapshot;
    need.sent = { tickCount, uploader };
    const throughTick = sequencer.tickCount;
    link.tell(['state', { tickCount, hash, held, bytes: bytes.length, throughTick, desync: need.desync }]);
    seat.outflow = new Outflow(bytes);
    seat.sentTick = tickCount;
    this.#pour(seat, link);
  }

  #pour(seat: Seat, link: Link): void {
    if (seat.outflow?.pour(link)) seat.outflow = undefined;
    if (seat.outflow || seat.sentTick === undefined) return;
    while (seat.sentTick < this.sequencer.tickCount && hasSpace(link))
      link.send(this.sequencer.messageOf(++seat.sentTick));
  }
}
