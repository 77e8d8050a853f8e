import { createColyseusTransport } from '@orrery/colyseus';
import { type Connection, LockstepClient, type SharedGame } from '@orrery/lockstep';
import { Random } from '@orrery/maths';
import { controlsOf } from './world.js';

/** Their places among the sample game's commands. */
const [STEER, USE_DOOR, PLANT_CHARGE] = [0, 1, 2];
/** What a client with a round trip of a tenth of a second is ahead by. */
const LEAD_TICKS = 4;

type Greeting = [type: string, version: number, hello: { rules: { tickRate: number } }];

/** What a real client of this game says first. */
export function greetingOf(game: SharedGame): Greeting {
  const sent: unknown[] = [];
  const connect = (): Connection => ({ send: (text) => sent.push(text), close() {} });
  new LockstepClient({ game, transport: { connect } }).dispose();
  return JSON.parse(sent[0] as string);
}

/**
 * A player that sends what one in `act` does, as often, but has no world, so that one process can be thousands. Its
 * hashes are for no tick that is checked, so the room lets it go after half a minute of ticks.
 */
export class Bot {
  /** Resolves with its match's id. */
  readonly seated: Promise<string>;
  readonly #connection: Connection;
  readonly #random: Random;
  readonly #tickRate: number;
  #isPlaying = false;
  #hashInterval = 1;
  #tick = 0;
  #sequence = 0;

  constructor(url: string, [type, version, hello]: Greeting, index: number) {
    this.#random = Random.create(index);
    this.#tickRate = hello.rules.tickRate;
    let [onSeated, onLost] = [(_matchId: string): void => {}, (_error: Error): void => {}];
    this.seated = new Promise((...settle) => {
      [onSeated, onLost] = settle;
    });
    let matchId = '';
    this.#connection = createColyseusTransport(url).connect({
      receive: (message) => {
        const [kind, body, reason] = typeof message === 'string' ? JSON.parse(message) : [];
        if (kind === 't') this.#answerTick(body);
        if (kind === 'welcome') [matchId, this.#hashInterval] = [body.matchId, body.hashInterval];
        if (kind === 'close') onLost(new Error(reason));
        if (kind !== 'state') return;
        this.#tick = body.tickCount;
        this.#send('loaded', []);
        onSeated(matchId);
      },
      close: () => onLost(new Error('a bot has lost its connection')),
    });
    this.#send(type, version, { ...hello, seatKey: `bot-${index}` });
  }

  /** A room in which no bot plays rests. */
  setPlaying(isPlaying: boolean): void {
    this.#isPlaying = isPlaying;
    if (isPlaying) this.#send('to', this.#tick + LEAD_TICKS);
  }

  #answerTick(tick: number): void {
    this.#tick = tick;
    if (!this.#isPlaying) return;
    const [random, seconds, ahead] = [this.#random, 1 / this.#tickRate, tick + LEAD_TICKS];
    if (Random.chance(random, 3 * seconds))
      this.#send('do', ++this.#sequence, ahead, STEER, controlsOf(random));
    if (Random.chance(random, seconds / 2))
      this.#send('do', ++this.#sequence, ahead, Random.chance(random, 0.9) ? USE_DOOR : PLANT_CHARGE);
    this.#send('to', ahead);
    if (tick % this.#hashInterval !== 0) return;
    this.#send('hashes', tick - 1, ['0123456789abcdef']);
    this.#send('ping', tick);
  }

  #send(...message: unknown[]): void {
    this.#connection.send(JSON.stringify(message));
  }
}
