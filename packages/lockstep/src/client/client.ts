import { formatHash } from '@orrery/maths';
import type { OrreryError as ClosingError, Difference, Recording, Simulation } from '@orrery/runtime';
import { Listeners, OrreryError, requireInteger, requireNumber } from '@orrery/runtime/engine';
import type { PlayerCommand, PlayerInfo, ServerStateKey, Stamped } from '../definitions.js';
import { announce } from '../events.js';
import { encodeDelta } from '../match/deltas.js';
import { announceDesync, type Desync, toWire } from '../match/desync.js';
import { type Entry, presenceOf } from '../match/frames.js';
import { type GameError, reasonOf } from '../match/mistakes.js';
import { DEFAULT_RECORDING_BYTES } from '../match/recordings.js';
import { createKey } from '../protocol/keys.js';
import {
  badMessage,
  type ClientMessage,
  DEFAULT_QUEUED_COMMANDS,
  type Hello,
  MAX_HASHES_IN_MESSAGE,
  MAX_REPORTED_DIFFERENCES,
  Rejection,
  type ServerMessage,
  type StateHeader,
  type Welcome,
} from '../protocol/messages.js';
import { disposeGame, type Started, startGame } from '../protocol/rules.js';
import { checkArguments, numberOf } from './arguments.js';
import { Channel } from './channel.js';
import { Follower } from './follower.js';
import { FreshWorlds } from './fresh-worlds.js';
import { greetingOf } from './greeting.js';
import { credentialsOf, type LockstepClientOptions, requireClientOptions } from './options.js';
import { Outbox } from './outbox.js';
import { Pacer } from './pacer.js';
import { type Refusal, Refusals } from './refusals.js';
import { ServerStates } from './server-states.js';

/** A longer frame is a pause of the page, and says nothing about the network. */
const MAX_FRAME_SECONDS = 0.25;

export type ClientStatus = 'connecting' | 'loading' | 'playing' | 'reconnecting' | 'closed';

/** The server has lost its last ticks, as in a crash, and the match goes on from an earlier one. */
export interface Rewind {
  /** The last tick that this client had seen confirmed. */
  readonly fromTickCount: number;
  /** The last of those that still counts. */
  readonly toTickCount: number;
}

/**
 * One player's side of a match. Call `update` every frame, draw `simulation`, and change it only by commands. Ticking,
 * restoring or editing the simulation yourself throws `locked`.
 *
 * A client that catches up plays the effects that it has missed, unless it loads a checkpoint, so skip those whose
 * `tick` is old. An exception in one of your handlers goes to the console, unless you listen with `onRefused` and
 * `onError`.
 */
export class LockstepClient<World extends Simulation = Simulation> {
  /** The same object for the client's whole life. It holds the match's world once `status` is `playing`. */
  readonly simulation: World;
  /** The secret by which the room knows this player. Keep it to return to the seat after a reload. */
  readonly seatKey: string;
  readonly #game: Started<World>;
  /** What it says on its first connection. */
  readonly #hello: Hello;
  readonly #freshWorlds: FreshWorlds;
  readonly #refusals: Refusals;
  readonly #onRewind = new Listeners<(rewind: Rewind) => void>();
  readonly #maxPredictionTicks: number;
  readonly #channel: Channel;
  readonly #follower: Follower;
  readonly #outbox: Outbox;
  readonly #pacer: Pacer;
  readonly #serverStates = new ServerStates();
  readonly #onStatus = new Listeners<(status: ClientStatus) => void>();
  readonly #onTick = new Listeners<(tickCount: number) => void>();
  readonly #onHash = new Listeners<(check: { readonly tickCount: number; readonly hash: bigint }) => void>();
  readonly #onDesync = new Listeners<(desync: Desync) => void>();
  #status: ClientStatus = 'connecting';
  #error: ClosingError | undefined;
  #welcome: Welcome | undefined;
  #inputDelayTicks = 0;
  /** Whether the frames that come lead on from the world that it has, or from a checkpoint that has come. */
  #isFollowing = false;
  /** From then on it goes on with this match or with none. */
  #hasPlayed = false;
  #isAdvancing = false;
  #isDisposed = false;
  #finalRecordings: Recording[] | undefined;
  #framesSinceUpdate = 0;
  #reportedTick = -1;

  constructor(options: LockstepClientOptions<World>) {
    const operation = 'LockstepClient';
    requireClientOptions(options);
    const {
      seed,
      gameOptions,
      matchId,
      reconnectSeconds = 60,
      maxRecordingBytes = DEFAULT_RECORDING_BYTES,
    } = options;
    this.#game = startGame(operation, options.game, { seed: seed ?? 0, gameOptions });
    const { simulation, rules, initial } = this.#game;
    const { maxPredictionTicks = Math.ceil(rules.tickRate / 2) } = options;
    requireInteger(operation, 'maxPredictionTicks', maxPredictionTicks, 0);
    requireInteger(operation, 'maxRecordingBytes', maxRecordingBytes, 0);
    requireNumber(operation, 'reconnectSeconds', reconnectSeconds, 0.001);
    this.simulation = simulation;
    this.seatKey = options.seatKey ?? createKey();
    this.inputDelayTicks = options.inputDelayTicks ?? 0;
    this.#hello = {
      ...credentialsOf(options, this.seatKey),
      rules,
      startTick: initial.tickCount,
      setup: { seed, gameOptions },
      match: matchId === undefined ? undefined : { id: matchId },
    };
    this.#freshWorlds = new FreshWorlds(options.game, this.#game);
    this.#maxPredictionTicks = options.mode === 'wait' || options.spectator ? 0 : maxPredictionTicks;
    this.#refusals = new Refusals(rules);
    this.#pacer = new Pacer(rules.tickRate);
    this.#outbox = new Outbox(rules, (message) => this.#channel.send(message));
    this.#follower = new Follower(this.#game, maxRecordingBytes, {
      targetTick: () => this.#targetTick(),
      guess: (tick, isFirst) => this.#outbox.entriesFor(tick, isFirst),
      ticked: (tickCount) => announce(this.#onTick, tickCount),
      failed: (tick, failure) => this.#refusals.noteFailure(failure, this.#isOwn(tick, failure.entry)),
      freshWorlds: () => this.#freshWorlds.candidates(this.#welcome!.setup),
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
  get error(): ClosingError | undefined {
    return this.#error;
  }

  /** This player's number: the lowest that was free, from 0. Undefined until the room has given one, and for a spectator. */
  get player(): number | undefined {
    return this.#welcome?.player;
  }

  /** Keep it with `seatKey`, to return to this match or be told that it is gone. */
  get matchId(): string | undefined {
    return this.#welcome?.matchId;
  }

  /** The room's tick when it gave this player their seat. If it changes, the old seat had been given up. */
  get joinedTickCount(): number | undefined {
    return this.#welcome?.seatedTick;
  }

  /** Who has a seat at the last confirmed tick, in order of number. */
  get players(): PlayerInfo[] {
    return this.#follower.held.flatMap((entry) => {
      const presence = presenceOf(entry);
      return presence
        ? [{ player: entry[0], isConnected: presence.event !== 'disconnect', data: presence.data }]
        : [];
    });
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
      if (this.player !== undefined)
        this.#outbox.advanceTo(Math.floor(this.#pacer.phase), this.#welcome!.maxQueuedCommands);
    }
    this.#advance();
    this.#reportHashes();
  }

  /** Holds an input from the next tick on, or with undefined releases it. A press shorter than a tick still gets one. */
  setInput<Args>(input: PlayerCommand<Args, 'input'>, args: NoInfer<Args> | undefined): void {
    const command = this.#numberOf('setInput', input, 'input');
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
    const command = this.#numberOf('send', action, 'action');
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

  /** Called with each value that the room publishes under this key. */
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
    return this.#refusals.listeners.subscribe('onRefused', listener);
  }

  /** Called when this client's world was wrong, and has been put right. */
  onDesync(listener: (desync: Desync) => void): () => void {
    return this.#onDesync.subscribe('onDesync', listener);
  }

  /** Called when confirmed ticks have been undone. This player's actions in them are sent again. */
  onRewind(listener: (rewind: Rewind) => void): () => void {
    return this.#onRewind.subscribe('onRewind', listener);
  }

  /** Called with what a handler has thrown in a confirmed tick, unless it is a refusal that someone else hears of. */
  onError(listener: (error: GameError) => void): () => void {
    return this.#refusals.errors.listeners.subscribe('onError', listener);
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

  #numberOf(operation: string, command: { readonly key: string }, role: 'input' | 'action'): number {
    if (!this.#hello.isSpectator) return numberOf(operation, this.#game.rules, command, role);
    throw new OrreryError(
      'spectator',
      operation,
      'a spectator sends no commands. Join without that option to play.',
    );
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
      const error = new OrreryError('faulted', 'LockstepClient', problem, { cause });
      if (this.#onStatus.isEmpty && !this.#isDisposed) console.error(error);
      this.#close(error);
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
    if (!this.#hasPlayed) return greetingOf(this.#hello);
    // A hidden tab may not have run its last frames.
    this.#advance();
    const { confirmedTick, receivedTick, held } = this.#follower;
    const { matchId: id, runId, player, seatedTick, setup } = this.#welcome!;
    const world = this.#isFollowing && {
      tick: receivedTick,
      held: confirmedTick === receivedTick ? held : undefined,
    };
    return greetingOf({ ...this.#hello, setup, match: { id, runId, player, seatedTick, ...world } });
  }

  #receive(message: ServerMessage): void {
    if (message[0] === 't') this.#receiveFrame(message[1], message[2] ?? []);
    else if (message[0] === 'keep') this.#follower.forgetChecksBefore(message[1]);
    else if (message[0] === 'welcome') this.#takeSeat(message[1]);
    else if (message[0] === 'supply') this.#supply(message[1], message[2], message[3]);
    else if (message[0] === 'refused')
      this.#refusals.refuse(this.#outbox.withdraw(message[1]), new Error(message[2]));
    else if (message[0] === 'publish') this.#serverStates.set(message[1], message[2], message[3]);
  }

  #takeSeat(welcome: Welcome): void {
    const before = this.#welcome;
    const isSameSeat = (['matchId', 'player', 'seatedTick'] as const).every(
      (key) => before?.[key] === welcome[key],
    );
    this.#welcome = welcome;
    this.#outbox.restart(welcome.player ?? 0, welcome.accepted, isSameSeat);
    // The match may be at an earlier tick than this client's clock.
    if (!isSameSeat || before?.runId !== welcome.runId)
      [this.#pacer.phase, this.#outbox.throughTick] = [0, -1];
    this.#follower.hashInterval = welcome.hashInterval;
    this.#reportedTick = -1;
    this.#isFollowing = welcome.start !== 'load';
    if (welcome.start === 'load') this.#follower.forgetQueue();
    if (welcome.start === 'found') this.#found(welcome);
    this.#noteRewind(welcome.keptTick ?? Infinity);
    this.#setStatus(this.#isFollowing ? 'playing' : 'loading');
    this.#reportHashes();
  }

  #found({ setup }: Welcome): void {
    if (this.#hasPlayed) return void this.#follower.found(undefined);
    try {
      this.#follower.found(this.#freshWorlds.of(setup));
    } catch (error) {
      const advice = "Join with joinRoom, which builds the world from the room's seed and options.";
      throw new Rejection('other-rules', `the room's first state does not fit: ${reasonOf(error)} ${advice}`);
    }
  }

  #noteRewind(toTickCount: number): void {
    const fromTickCount = this.confirmedTickCount;
    if (toTickCount >= fromTickCount) return;
    this.#follower.cutRecordingsAfter(toTickCount);
    if (!this.#onRewind.isEmpty) announce(this.#onRewind, { fromTickCount, toTickCount });
    else
      console.warn(
        `Orrery: the server has lost ticks ${toTickCount + 1} to ${fromTickCount}, and plays them anew.`,
      );
  }

  #receiveFrame(tick: number, entries: readonly Entry[]): void {
    // Those that were on their way when a checkpoint was turned down.
    if (!this.#isFollowing) return;
    if (tick !== this.#follower.receivedTick + 1) throw badMessage('a tick out of order');
    for (const entry of entries) if (this.#isOwn(tick, entry)) this.#outbox.acknowledge(tick, entry);
    this.#follower.addFrame({ tick, entries });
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
      announceDesync(this.#onDesync, {
        player: this.player ?? -1,
        ...desync,
        comparedTickCount: tickCount,
        differences,
      });
  }

  #supply(tick: number, maxBytes: number, isWhole: boolean): void {
    const check = this.#follower.checks.get(tick);
    if (!check) throw badMessage('a request for a checkpoint that has been let go');
    this.#channel.upload(
      encodeDelta(check.checkpoint, isWhole ? undefined : this.#freshWorlds.best),
      maxBytes,
    );
  }

  #isOwn(tick: number, [player, , command]: Entry): boolean {
    return player === this.player && command >= 0 && tick > this.#welcome!.seatedTick;
  }

  #lose({ code, message, isFinal }: Rejection): void {
    if (isFinal) this.#close(new OrreryError(code, 'LockstepClient', message));
    else if (this.#welcome) this.#setStatus('reconnecting');
  }

  #close(error: ClosingError | undefined): void {
    if (this.#status === 'closed') return;
    this.#error = error;
    this.#channel.close();
    this.#setStatus('closed');
  }

  #setStatus(status: ClientStatus): void {
    if (status === this.#status) return;
    this.#status = status;
    this.#hasPlayed ||= status === 'playing';
    announce(this.#onStatus, status);
  }
}
