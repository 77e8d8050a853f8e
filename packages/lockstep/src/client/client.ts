import { formatHash } from '@orrery/maths';
import type { Data, Difference, OrreryError as Failure, Recording, Simulation } from '@orrery/runtime';
import { Listeners, OrreryError, requireInteger, requireNumber } from '@orrery/runtime/engine';
import { encodeSave } from '@orrery/serialization';
import type { PlayerCommand, ServerStateKey, Stamped } from '../definitions.js';
import { announce } from '../events.js';
import { type Desync, toWire } from '../match/desync.js';
import { type Entry, reasonOf } from '../match/frames.js';
import { DEFAULT_RECORDING_BYTES } from '../match/recordings.js';
import { encode } from '../protocol/codec.js';
import { createKey } from '../protocol/keys.js';
import {
  badMessage,
  type ClientMessage,
  DEFAULT_QUEUED_COMMANDS,
  MAX_HASHES_IN_MESSAGE,
  MAX_REPORTED_DIFFERENCES,
  PROTOCOL_VERSION,
  type Rejection,
  type ServerMessage,
  type StateHeader,
  type Welcome,
} from '../protocol/messages.js';
import { disposeGame, type Started, startGame } from '../protocol/rules.js';
import { checkArguments, numberOf } from './arguments.js';
import { Channel } from './channel.js';
import { Follower } from './follower.js';
import { type LockstepClientOptions, requireClientOptions } from './options.js';
import { Outbox } from './outbox.js';
import { Pacer } from './pacer.js';
import { ServerStates } from './server-states.js';

/** A longer frame is a pause of the page, and says nothing about the network. */
const MAX_FRAME_SECONDS = 0.25;

export type ClientStatus = 'connecting' | 'loading' | 'playing' | 'reconnecting' | 'closed';

/** An input or action of this player that has changed nothing. */
export interface Refusal {
  readonly key: string;
  readonly args: Data | undefined;
  readonly reason: string;
}

/** One player's side of a match. Call `update` every frame, draw `simulation`, and change it only by commands. */
export class LockstepClient<World extends Simulation = Simulation> {
  /** The same object for the client's whole life. It holds the match's world once `status` is `playing`. */
  readonly simulation: World;
  /** The secret by which the room knows this player. Keep it to return to the seat after a reload. */
  readonly seatKey: string;
  readonly #game: Started<World>;
  readonly #token: string | undefined;
  readonly #maxPredictionTicks: number;
  readonly #channel: Channel;
  readonly #follower: Follower;
  readonly #outbox: Outbox;
  readonly #pacer: Pacer;
  readonly #serverStates = new ServerStates();
  readonly #onStatus = new Listeners<(status: ClientStatus) => void>();
  readonly #onTick = new Listeners<(tickCount: number) => void>();
  readonly #onHash = new Listeners<(check: { readonly tickCount: number; readonly hash: bigint }) => void>();
  readonly #onRefused = new Listeners<(refusal: Refusal) => void>();
  readonly #onDesync = new Listeners<(desync: Desync) => void>();
  #status: ClientStatus = 'connecting';
  #error: Failure | undefined;
  #welcome: Welcome | undefined;
  #inputDelayTicks = 0;
  /** Whether the frames that come lead on from the world that it has, or from a checkpoint that has come. */
  #isFollowing = false;
  #isAdvancing = false;
  #isDisposed = false;
  #finalRecordings: Recording[] | undefined;
  #framesSinceUpdate = 0;
  #reportedTick = -1;
  #refusedSequence = 0;

  constructor(options: LockstepClientOptions<World>) {
    const operation = 'LockstepClient';
    requireClientOptions(options);
    const { reconnectSeconds = 60, maxRecordingBytes = DEFAULT_RECORDING_BYTES } = options;
    this.#game = startGame(operation, options.game, options.seed);
    const { simulation, rules } = this.#game;
    const { maxPredictionTicks = Math.ceil(rules.tickRate / 2) } = options;
    requireInteger(operation, 'maxPredictionTicks', maxPredictionTicks, 0);
    requireInteger(operation, 'maxRecordingBytes', maxRecordingBytes, 0);
    requireNumber(operation, 'reconnectSeconds', reconnectSeconds, 0.001);
    this.simulation = simulation;
    this.seatKey = options.seatKey ?? createKey();
    this.inputDelayTicks = options.inputDelayTicks ?? 0;
    this.#token = options.token;
    this.#maxPredictionTicks = options.mode === 'wait' ? 0 : maxPredictionTicks;
    this.#pacer = new Pacer(rules.tickRate);
    this.#outbox = new Outbox(rules, (message) => this.#channel.send(message));
    this.#follower = new Follower(this.#game, maxRecordingBytes, {
      targetTick: () => this.#targetTick(),
      guess: (tick, isFirst) => this.#outbox.entriesFor(tick, isFirst),
      ticked: (tickCount) => announce(this.#onTick, tickCount),
      refused: (tick, entry, error) => this.#noteRefusal(tick, entry, error),
      checked: (tickCount, hash) => announce(this.#onHash, { tickCount, hash }),
      loaded: (header, differences) => this.#finishLoad(header, differences),
      unloadable: () => {
        this.#isFollowing = false;
        this.#channel.send(['unloadable']);
      },
    });
    this.#channel = new Channel(options.transport, reconnectSeconds, {
      greeting: () => this.#greeting(),
      receive: (message) => this.#receive(message),
      receiveState: (header, bytes) => this.#receiveState(header, bytes),
      addRoundTrip: (seconds) => this.#pacer.addRoundTrip(seconds),
      lose: (rejection) => this.#lose(rejection),
    });
    this.#channel.open();
  }

  get status(): ClientStatus {
    return this.#status;
  }

  /** Why it has closed, unless `dispose` did that. */
  get error(): Failure | undefined {
    return this.#error;
  }

  /** This player's number: the lowest that was free, from 0. Undefined until the room has given one. */
  get player(): number | undefined {
    return this.#welcome?.player;
  }

  /** The ticks that will not run again. */
  get confirmedTickCount(): number {
    return this.#follower.confirmedTick;
  }

  /** How far the simulation is beyond the confirmed ticks. */
  get predictedTicks(): number {
    return this.#follower.predictedTicks;
  }

  /** How far time has gone into the next tick, from 0 to 1: the weight for interpolated drawing. */
  get alpha(): number {
    if (this.predictedTicks === 0) return this.#pacer.sinceFrame;
    return Math.max(0, Math.min(1, this.#pacer.phase - this.#inputDelayTicks - this.simulation.tickCount));
  }

  get roundTripSeconds(): number {
    return this.#pacer.roundTripSeconds;
  }

  /** Totals since the client was created. Bytes are those of messages, without the transport's framing. */
  get stats(): { readonly rollbacks: number; readonly bytesSent: number; readonly bytesReceived: number } {
    const { bytesSent, bytesReceived } = this.#channel;
    return { rollbacks: this.#follower.rollbacks, bytesSent, bytesReceived };
  }

  /** Ticks before this player sees its own input. Each spares a tick of prediction. It may change at any time. */
  get inputDelayTicks(): number {
    return this.#inputDelayTicks;
  }

  set inputDelayTicks(ticks: number) {
    const most = Math.ceil(2 * this.#game.rules.tickRate);
    this.#inputDelayTicks = requireInteger('LockstepClient', 'inputDelayTicks', ticks, 0, most);
  }

  get isDisposed(): boolean {
    return this.#isDisposed;
  }

  /** Sends input, runs every tick that has been confirmed, and predicts. It never waits. */
  update(deltaSeconds: number): void {
    const seconds = Math.min(requireNumber('update', 'deltaSeconds', deltaSeconds, 0), MAX_FRAME_SECONDS);
    this.#framesSinceUpdate = 0;
    this.#channel.update(seconds);
    if (this.#status === 'playing') {
      this.#pacer.update(seconds, this.#follower.receivedTick, this.#inputDelayTicks);
      this.#outbox.advanceTo(Math.floor(this.#pacer.phase), this.#welcome!.maxQueuedCommands);
    }
    this.#advance();
    this.#reportHashes();
  }

  /** Holds an input from the next tick on, or with undefined releases it. Only changes are sent. */
  setInput<Args>(input: PlayerCommand<Args, 'input'>, args: NoInfer<Args> | undefined): void {
    const command = numberOf('setInput', this.#game.rules, input, 'input');
    this.#outbox.setInput(
      command,
      args === undefined ? undefined : checkArguments('setInput', input, args, this.#welcome),
    );
  }

  /** Puts an action into the next tick, exactly once. While the client is not playing, it waits. */
  send<Args>(
    action: PlayerCommand<Args, 'action'>,
    ...[args]: undefined extends Args ? [args?: Args] : [args: NoInfer<Args>]
  ): void {
    const command = numberOf('send', this.#game.rules, action, 'action');
    const limit = this.#welcome?.maxQueuedCommands ?? DEFAULT_QUEUED_COMMANDS;
    if (this.#status === 'closed') return;
    if (this.#outbox.size >= limit) {
      const problem = `${limit} commands are waiting for their tick, the room's limit. Send fewer, or wait until the status is "playing".`;
      throw new OrreryError('limit-exceeded', 'send', problem);
    }
    this.#outbox.addAction(command, checkArguments('send', action, args, this.#welcome));
  }

  /** The latest value that the room has published, frozen. */
  getServerState<Value>(state: ServerStateKey<Value>): Stamped<Value> | undefined {
    return this.#serverStates.get(state);
  }

  /** The confirmed match as this client has seen it: one recording, and another after each checkpoint loaded. */
  toRecordings(): Recording[] {
    return this.#finalRecordings ?? this.#follower.toRecordings();
  }

  onServerState<Value>(
    state: ServerStateKey<Value>,
    listener: (stamped: Stamped<Value>) => void,
  ): () => void {
    return this.#serverStates.subscribe(state, listener);
  }

  onStatus(listener: (status: ClientStatus) => void): () => void {
    return this.#onStatus.subscribe('onStatus', listener);
  }

  /** Called after each tick that runs, also when it runs again: the place to note poses for interpolation. */
  onTick(listener: (tickCount: number) => void): () => void {
    return this.#onTick.subscribe('onTick', listener);
  }

  /** Called with the hash of each confirmed tick that the room compares. */
  onHash(listener: (check: { readonly tickCount: number; readonly hash: bigint }) => void): () => void {
    return this.#onHash.subscribe('onHash', listener);
  }

  /** Called once for each command of this player's that the room or a confirmed tick has refused. */
  onRefused(listener: (refusal: Refusal) => void): () => void {
    return this.#onRefused.subscribe('onRefused', listener);
  }

  /** Called when this client's world was wrong, and has been put right. */
  onDesync(listener: (desync: Desync) => void): () => void {
    return this.#onDesync.subscribe('onDesync', listener);
  }

  /** Gives up the seat, and disposes the simulation. `toRecordings` still works. */
  dispose(): void {
    if (this.#isDisposed) return;
    this.#finalRecordings = this.toRecordings();
    this.#isDisposed = true;
    this.#close(undefined);
    disposeGame(this.#game);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #targetTick(): number {
    if (this.#status !== 'playing') return 0;
    const wanted = this.#outbox.throughTick - this.#inputDelayTicks;
    return Math.min(wanted, this.#follower.confirmedTick + this.#maxPredictionTicks);
  }

  #advance(): void {
    if (this.#isAdvancing || this.#status === 'closed') return;
    this.#isAdvancing = true;
    const steps = this.#follower.advance();
    const fail = (cause: unknown): void => {
      const problem = `the game failed after tick ${this.confirmedTickCount}: ${reasonOf(cause)}`;
      this.#close(new OrreryError('faulted', 'LockstepClient', problem, { cause }));
    };
    const proceed = (): void => {
      try {
        while (this.#status !== 'closed' && !steps.next().done) {
          if (this.simulation.whenReady) return void this.simulation.whenReady().then(proceed, fail);
        }
      } catch (cause) {
        fail(cause);
      }
      this.#isAdvancing = false;
    };
    proceed();
  }

  #reportHashes(): void {
    if (this.#status !== 'playing' || this.#follower.confirmedTick <= this.#reportedTick) return;
    const unsent = [...this.#follower.checks].filter(([tick]) => tick > this.#reportedTick);
    this.#reportedTick = this.#follower.confirmedTick;
    for (let at = 0; at < unsent.length; at += MAX_HASHES_IN_MESSAGE) {
      const batch = unsent.slice(at, at + MAX_HASHES_IN_MESSAGE);
      this.#channel.send(['hashes', batch[0]![0], batch.map(([, { hash }]) => formatHash(hash))]);
    }
  }

  #greeting(): ClientMessage {
    const { rules, initial } = this.#game;
    const resume = this.#isFollowing
      ? ([this.#welcome!.matchId, this.#follower.receivedTick] as const)
      : undefined;
    const { seatKey } = this;
    return [
      'hello',
      PROTOCOL_VERSION,
      { token: this.#token, seatKey, rules, startTick: initial.tickCount, resume },
    ];
  }

  #receive(message: ServerMessage): void {
    if (message[0] === 't') this.#receiveFrame(message[1], message[2] ?? []);
    else if (message[0] === 'keep') this.#follower.forgetChecksBefore(message[1]);
    else if (message[0] === 'welcome') this.#takeSeat(message[1]);
    else if (message[0] === 'supply') this.#supply(message[1], message[2]);
    else if (message[0] === 'refused') this.#refuse(this.#outbox.withdraw(message[1]), message[2]);
    else if (message[0] === 'publish') this.#serverStates.set(message[1], message[2], message[3]);
  }

  #takeSeat(welcome: Welcome): void {
    const before = this.#welcome;
    const isSameSeat = (['matchId', 'player', 'seatedTick'] as const).every(
      (key) => before?.[key] === welcome[key],
    );
    this.#welcome = welcome;
    this.#outbox.restart(welcome.player, welcome.accepted, isSameSeat);
    if (!isSameSeat) this.#pacer.phase = 0;
    this.#follower.hashInterval = welcome.hashInterval;
    this.#reportedTick = -1;
    this.#isFollowing = welcome.start !== 'load';
    if (welcome.start === 'load') this.#follower.forgetQueue();
    if (welcome.start === 'found') this.#follower.found();
    this.#setStatus(this.#isFollowing ? 'playing' : 'loading');
    this.#reportHashes();
  }

  #receiveFrame(tick: number, entries: readonly Entry[]): void {
    // Those that were on their way when a checkpoint was turned down.
    if (!this.#isFollowing) return;
    if (tick !== this.#follower.receivedTick + 1) throw badMessage('a tick out of order');
    for (const entry of entries) if (this.#isOwn(tick, entry)) this.#outbox.acknowledge(entry[1]);
    this.#follower.addFrame({ tick, entries, bytes: entries.length > 0 ? encode(entries).length : 0 });
    this.#pacer.noteFrame();
    // Prediction waits for `update`, so as to roll back once a frame, unless the tab is hidden and none comes.
    const isHidden = ++this.#framesSinceUpdate % Math.ceil(this.#game.rules.tickRate) === 0;
    if (isHidden || this.#maxPredictionTicks === 0 || this.#status === 'loading') this.#advance();
    if (isHidden) this.#reportHashes();
  }

  #receiveState(header: StateHeader, bytes: Uint8Array): void {
    this.#isFollowing = true;
    this.#follower.addState(header, bytes);
    if (this.#status === 'loading') this.#advance();
  }

  #finishLoad({ tickCount, desync }: StateHeader, differences: readonly Difference[]): void {
    this.#reportedTick = tickCount;
    this.#channel.send(['loaded', differences.slice(0, MAX_REPORTED_DIFFERENCES).map(toWire)]);
    if (this.#status === 'loading') this.#setStatus('playing');
    if (desync)
      announce(this.#onDesync, {
        player: this.player!,
        ...desync,
        comparedTickCount: tickCount,
        differences,
      });
  }

  #supply(tick: number, maxBytes: number): void {
    const check = this.#follower.checks.get(tick);
    if (!check) throw badMessage('a request for a checkpoint that has been let go');
    this.#channel.upload(encodeSave(check.checkpoint), maxBytes);
  }

  #isOwn(tick: number, [player, , command]: Entry): boolean {
    return player === this.player && command >= 0 && tick > this.#welcome!.seatedTick;
  }

  #noteRefusal(tick: number, entry: Entry, error: unknown): void {
    // A held input is refused in every tick, and ticks run again after a desync.
    if (!this.#isOwn(tick, entry) || entry[1] <= this.#refusedSequence) return;
    this.#refusedSequence = entry[1];
    this.#refuse(entry, reasonOf(error));
  }

  #refuse(entry: Entry | undefined, reason: string): void {
    if (entry)
      announce(this.#onRefused, { key: this.#game.rules.commands[entry[2]]![0], args: entry[3], reason });
  }

  #lose({ code, message, isFinal }: Rejection): void {
    if (isFinal) this.#close(new OrreryError(code, 'LockstepClient', message));
    else if (this.#welcome) this.#setStatus('reconnecting');
  }

  #close(error: Failure | undefined): void {
    if (this.#status === 'closed') return;
    this.#error = error;
    this.#channel.close();
    this.#setStatus('closed');
  }

  #setStatus(status: ClientStatus): void {
    if (status === this.#status) return;
    this.#status = status;
    announce(this.#onStatus, status);
  }
}
