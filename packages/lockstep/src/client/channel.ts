import { encode } from '../protocol/codec.js';
import {
  badMessage,
  type ClientMessage,
  Rejection,
  readServerMessage,
  type ServerMessage,
  type StateHeader,
} from '../protocol/messages.js';
import { Inflow, Outflow } from '../protocol/pieces.js';
import type { Connection, Message, Transport } from '../transports/transport.js';

const PING_SECONDS = 0.25;
/** A connection on which nothing comes for this long is taken to be broken. */
const SILENCE_SECONDS = 10;
const [FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS] = [0.1, 2];

interface ChannelHost {
  greeting(): ClientMessage;
  receive(message: ServerMessage): void;
  receiveState(header: StateHeader, bytes: Uint8Array): void;
  addRoundTrip(seconds: number): void;
  /** The connection has ended. Unless the rejection is final, the channel will try again. */
  lose(rejection: Rejection): void;
}

/** A client's connection to its room, which it opens again whenever it breaks. */
export class Channel {
  bytesSent: number = 0;
  bytesReceived: number = 0;
  readonly #transport: Transport;
  readonly #host: ChannelHost;
  readonly #patienceSeconds: number;
  #connection: Connection | undefined;
  #download: { readonly header: StateHeader; readonly inflow: Inflow } | undefined;
  #upload: Outflow | undefined;
  #wakeUp: ReturnType<typeof setTimeout> | undefined;
  #isWelcome = false;
  #isClosed = false;
  #seconds = 0;
  #heardAt = 0;
  #pingAt = 0;
  #retryAt = 0;
  #retrySeconds = FIRST_RETRY_SECONDS;
  #lostAt = 0;
  #lastProblem = 'no answer came.';

  constructor(transport: Transport, patienceSeconds: number, host: ChannelHost) {
    this.#transport = transport;
    this.#patienceSeconds = patienceSeconds;
    this.#host = host;
  }

  open(): void {
    const isCurrent = (): boolean => this.#connection === counted;
    let counted: Connection | undefined;
    const connection = this.#transport.connect({
      receive: (message) => isCurrent() && this.#receive(message),
      close: () => isCurrent() && this.#lose(new Rejection('disconnected', 'the connection ended.', false)),
    });
    counted = {
      send: (message) => {
        this.bytesSent += message.length;
        connection.send(message);
      },
      close: () => connection.close(),
      get bufferedBytes() {
        return connection.bufferedBytes ?? 0;
      },
    };
    this.#connection = counted;
    this.#heardAt = this.#seconds;
    counted.send(encode(this.#host.greeting()));
  }

  /** Does nothing unless the room has let this connection in. */
  send(message: ClientMessage): void {
    if (this.#isWelcome) this.#connection?.send(encode(message));
  }

  /** Of a checkpoint that is too large, only the size is sent. */
  upload(bytes: Uint8Array, maxBytes: number): void {
    this.send(['upload', bytes.length]);
    if (bytes.length > maxBytes) return;
    this.#upload = new Outflow(bytes);
    this.#pour();
  }

  update(seconds: number): void {
    if (this.#isClosed) return;
    this.#seconds += seconds;
    const now = this.#seconds;
    if (!this.#isWelcome && now - this.#lostAt > this.#patienceSeconds) {
      const reason = `the room could not be reached for ${this.#patienceSeconds} seconds: ${this.#lastProblem} Check its address, and that the relay allows this page's origin.`;
      this.#lose(new Rejection('unreachable', reason));
    } else if (!this.#connection) {
      if (now >= this.#retryAt) this.open();
    } else if (now - this.#heardAt > SILENCE_SECONDS) {
      this.#lose(new Rejection('timeout', 'no answer came.', false));
    } else if (now >= this.#pingAt) {
      this.#ping();
    }
    this.#pour();
  }

  /** Gives up the seat, also one that the room is only about to grant. */
  close(): void {
    this.#isClosed = true;
    this.#connection?.send(encode(['leave']));
    this.#drop();
  }

  #ping(): void {
    this.#pingAt = this.#seconds + PING_SECONDS;
    this.send(['ping', Math.round(this.#seconds * 1000)]);
  }

  #pour(): void {
    if (this.#connection && this.#upload?.pour(this.#connection)) this.#upload = undefined;
  }

  #receive(message: Message): void {
    this.bytesReceived += message.length;
    this.#heardAt = this.#seconds;
    try {
      if (typeof message === 'string') this.#handle(readServerMessage(message));
      else this.#addPiece(message);
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      this.#lose(error);
    }
    // A hidden tab has no updates to do this.
    this.#pour();
  }

  #handle(message: ServerMessage): void {
    if (message[0] === 'close') throw new Rejection(message[1], message[2], message[3]);
    if (message[0] === 'welcome') {
      this.#isWelcome = true;
      this.#retrySeconds = FIRST_RETRY_SECONDS;
      this.#ping();
    }
    if (message[0] === 'pong') this.#host.addRoundTrip(Math.max(0, this.#seconds - message[1] / 1000));
    else if (message[0] === 'state')
      this.#download = { header: message[1], inflow: new Inflow(message[1].bytes) };
    else this.#host.receive(message);
  }

  #addPiece(piece: Uint8Array): void {
    if (!this.#download) throw badMessage('a checkpoint that was not announced');
    const { header, inflow } = this.#download;
    const bytes = inflow.add(piece);
    if (!bytes) return;
    this.#download = undefined;
    this.#host.receiveState(header, bytes);
  }

  #drop(): void {
    const connection = this.#connection;
    this.#connection = this.#download = this.#upload = undefined;
    this.#isWelcome = false;
    clearTimeout(this.#wakeUp);
    connection?.close();
  }

  #lose(rejection: Rejection): void {
    if (this.#isWelcome) this.#lostAt = this.#seconds;
    this.#isClosed ||= rejection.isFinal;
    this.#lastProblem = rejection.message;
    this.#retryAt = this.#seconds + this.#retrySeconds;
    this.#retrySeconds = Math.min(2 * this.#retrySeconds, LAST_RETRY_SECONDS);
    this.#drop();
    this.#retryWithoutUpdates();
    this.#host.lose(rejection);
  }

  /** A hidden tab draws no frames, so nothing calls `update`, but its timers still run. */
  #retryWithoutUpdates(): void {
    if (this.#isClosed || this.#connection) return;
    const seconds = this.#seconds;
    this.#wakeUp = setTimeout(() => {
      if (this.#seconds === seconds) this.update(LAST_RETRY_SECONDS);
      else this.#retryWithoutUpdates();
    }, 1000 * LAST_RETRY_SECONDS);
    // In Node, a client that has been dropped must not keep the process alive.
    this.#wakeUp.unref?.();
  }
}
