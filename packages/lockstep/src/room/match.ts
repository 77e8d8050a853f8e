import type { PresenceEvent } from '../definitions.js';
import type { Desync, WireDifference } from '../match/desync.js';
import { isInput, presenceOf } from '../match/frames.js';
import { encode } from '../protocol/codec.js';
import { createKey } from '../protocol/keys.js';
import { badMessage, type ClientMessage, type Hello, Rejection, type Welcome } from '../protocol/messages.js';
import { hasSpace, Outflow } from '../protocol/pieces.js';
import type { Rules } from '../protocol/rules.js';
import type { Identity } from './admission.js';
import type { Authority } from './authority.js';
import { HashChecker } from './hash-checker.js';
import { takeCommand } from './intake.js';
import type { Link } from './link.js';
import type { Settings } from './options.js';
import type { MatchState } from './saved-match.js';
import { MAX_LOADS_A_MINUTE, type Need, type Seat } from './seat.js';
import { Seating } from './seating.js';
import { Sequencer } from './sequencer.js';
import { SnapshotSource } from './snapshot-source.js';

/** Ticks are kept for this long. A client that is further behind is disconnected, and loads a checkpoint. */
const HISTORY_SECONDS = 30;
/** A client that returns within this goes on without a checkpoint. The rest of the history is for catching up. */
const RESUME_SECONDS = 20;
/** A joining client may be given a checkpoint that is this old, if one is at hand. */
const SNAPSHOT_SECONDS = 2;
const MAX_HASH_SECONDS = 5;
/** How many checkpoints a client gathers before it is told that it may let them go. */
const KEEP_EVERY_CHECKS = 4;

interface MatchEvents {
  presence(seat: Seat, event: PresenceEvent, reason?: string): void;
  /** A line for the log of a stored match. */
  log(line: string): void;
  desync(desync: Desync): void;
  tick(tickCount: number): void;
}

/** One run of a game in a room: its seats, and what passes between them and the sequence of ticks. */
export class Match {
  readonly start: MatchState;
  readonly runId: string = createKey();
  readonly rules: Rules;
  readonly seating: Seating;
  /** Those of spectators too, in order of seniority. */
  readonly seats: Seat[];
  readonly sequencer: Sequencer;
  readonly #settings: Settings;
  readonly #authority: Authority | undefined;
  readonly #events: MatchEvents;
  readonly #hashInterval: number;
  readonly #hashChecker: HashChecker;
  readonly #snapshots: SnapshotSource;
  #needsFounder: boolean;

  constructor(start: MatchState, settings: Settings, authority: Authority | undefined, events: MatchEvents) {
    const { rules, tickCount: startTick, held } = start;
    this.start = start;
    this.rules = rules;
    this.seating = new Seating(settings);
    this.seats = this.seating.all;
    this.#settings = settings;
    this.#authority = authority;
    this.#events = events;
    this.#needsFounder = !authority;
    this.#hashInterval = Math.min(
      settings.hashInterval ?? this.#ticksIn(0.25),
      this.#ticksIn(MAX_HASH_SECONDS),
    );
    this.sequencer = new Sequencer(rules, this.seats, startTick, held, settings.stallSeconds);
    this.#snapshots = new SnapshotSource(
      this.seats,
      settings.limits.maxCheckpointBytes,
      authority?.game.initial,
    );
    this.#hashChecker = new HashChecker(this.seats, startTick, this.#hashInterval, (seat, tickCount) =>
      this.#require(seat, tickCount, { tickCount, agreedTickCount: seat.agreedTick }),
    );
    this.#openCheck();
    this.seating.restore(held, start.keys ?? []);
    for (const seat of [...this.seats]) {
      const wasAway = held.some(
        (entry) => entry[0] === seat.player && presenceOf(entry)?.event === 'disconnect',
      );
      // A stored match lacks the key only of a player whose leaving had reached no tick.
      if (start.keys && seat.key === undefined) this.remove(seat);
      else if (!wasAway) this.sequencer.addPresence(seat, 'disconnect');
    }
    for (const command of start.commands) this.sequencer.addCommand(command);
  }

  get state(): MatchState {
    const { tickCount, held, commands } = this.sequencer;
    return { ...this.start, tickCount, held, commands, keys: this.seating.keys };
  }

  /** Whether anyone would still have the world if `hello` were let in. If not, the match is over. */
  hasWorld(hello?: Hello): boolean {
    const returning = hello && this.seating.find(hello.seatKey);
    const keepsWorld = (seat: Seat): boolean =>
      !seat.isSpectator && (seat === returning ? this.#canResume(seat, hello!) : seat.hasWorld);
    return this.#authority !== undefined || this.seats.some(keepsWorld);
  }

  /** Gives a connection the seat that it had, or a new one. */
  admit(link: Link, hello: Hello, { data }: Identity): Seat {
    const replaced = this.seating.find(hello.seatKey);
    if (replaced)
      this.disconnect(replaced, new Rejection('replaced', 'another connection has taken this seat.'));
    const known = this.seating.find(hello.seatKey) ?? this.seating.claim(hello);
    const seat = known ?? this.seating.add(hello, data, this.sequencer.tickCount);
    const start = this.#needsFounder ? 'found' : known && this.#canResume(seat, hello) ? 'resume' : 'load';
    this.#needsFounder = false;
    seat.link = link;
    seat.hasWorld = start !== 'load';
    seat.sentTick = { found: this.sequencer.tickCount, resume: hello.match?.tick, load: undefined }[start];
    link.tell(['welcome', this.#welcome(seat, hello, start)]);
    if (!known && !seat.isSpectator)
      this.#events.log(encode(['key', [seat.player, seat.seatedTick, seat.key]]));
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
    else if (message[0] === 'do')
      takeCommand(seat, message, this.rules, this.#settings, this.#authority?.game);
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
    if (seat.isSpectator) return void this.remove(seat, rejection);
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

  update(seconds: number, isPaused: () => boolean): void {
    const { sequencer } = this;
    sequencer.update(isPaused() ? 0 : seconds);
    while (!isPaused() && (this.#authority?.isReady ?? true) && sequencer.isDue()) {
      const frame = sequencer.seal();
      // Sent first, so that the clients need not wait for the room's own tick.
      for (const seat of [...this.seats]) this.#feed(seat);
      this.#events.log(sequencer.messageOf(frame.tick));
      this.#authority?.run(frame);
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

  #welcome(
    { player, isSpectator, seatedTick, accepted }: Seat,
    { match }: Hello,
    start: Welcome['start'],
  ): Welcome {
    const { id: matchId, setup, earlierRuns } = this.start;
    const { maxMessageBytes, maxQueuedCommands } = this.#settings.limits;
    const terms = { hashInterval: this.#hashInterval, maxMessageBytes, maxQueuedCommands };
    const run = earlierRuns.findIndex(([id]) => id === match?.runId);
    // Of a run that it does not know, the room cannot say that any tick still counts.
    const kept = run < 0 ? 0 : Math.min(...earlierRuns.slice(run).map(([, endTick]) => endTick));
    const keptTick = match?.runId === undefined || match.runId === this.runId ? undefined : kept;
    const place = { player: isSpectator ? undefined : player, seatedTick, accepted };
    return { matchId, runId: this.runId, keptTick, setup, ...place, start, ...terms };
  }

  #canResume(seat: Seat, { match }: Hello): boolean {
    const { tickCount, oldestTick } = this.sequencer;
    const tick = match?.runId === this.runId ? (match.tick ?? -1) : -1;
    if (!seat.hasWorld || tick > tickCount || tick < oldestTick) return false;
    return tickCount - this.#progressOf(seat) <= this.#ticksIn(RESUME_SECONDS);
  }

  /** The last tick that a seat is known to have reached, or is about to load. */
  #progressOf({ need, reportedTick, seatedTick }: Seat): number {
    if (need) return need.sent?.tickCount ?? this.sequencer.tickCount;
    return reportedTick < 0 ? Math.max(seatedTick, this.start.tickCount) : reportedTick;
  }

  #unlink(seat: Seat, rejection: Rejection | undefined): void {
    const { link } = seat;
    Object.assign(seat, { link: undefined, outflow: undefined, upload: undefined, sentTick: undefined });
    Object.assign(seat, { awaySeconds: 0, throughTick: -1, isStalled: true });
    link?.close(rejection);
  }

  #announce(seat: Seat, event: PresenceEvent, reason?: string): void {
    if (seat.isSpectator) return;
    this.sequencer.addPresence(seat, event);
    this.#events.presence(seat, event, reason);
  }

  #age(seat: Seat, seconds: number, horizon: number): void {
    seat.loads.refill(seconds);
    seat.actions.refill(seconds);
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

  #takeHashes(seat: Seat, firstTick: number, hashes: readonly string[]): void {
    this.#hashChecker.report(seat, firstTick, hashes);
    const { base } = this.#hashChecker;
    const tick = Math.min(base?.tickCount ?? -1, seat.reportedTick);
    if (seat.need || tick < seat.keptTick + KEEP_EVERY_CHECKS * this.#hashInterval) return;
    seat.keptTick = tick;
    seat.link?.tell(['keep', tick]);
  }

  /** Has a checkpoint sent to a seat, as soon as there is one. */
  #require(seat: Seat, fromTick: number, desync: Need['desync'], isWhole: boolean = false): void {
    seat.need = { fromTick: Math.max(fromTick, desync?.tickCount ?? 0), desync, isWhole };
    seat.hasWorld = false;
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
    seat.hasWorld = true;
    seat.reportedTick = seat.agreedTick = sent.tickCount;
    if (desync)
      this.#events.desync({ player: seat.player, ...desync, comparedTickCount: sent.tickCount, differences });
  }

  #retryLoad(seat: Seat): void {
    const { fromTick, desync, sent } = this.#sentTo(seat);
    if (sent.uploader) this.#snapshots.distrust(sent.uploader);
    seat.outflow = seat.sentTick = undefined;
    this.#require(seat, fromTick, desync, true);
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
      need.isWhole,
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
