import { encode } from '../protocol/codec.js';
import { encodeRejection, Rejection, type ServerMessage } from '../protocol/messages.js';
import type { Connection, Message } from '../transports/transport.js';
import type { Identity } from './admission.js';
import type { Limits } from './options.js';
import { BURST_SECONDS, TokenBucket } from './token-bucket.js';

/** A client's connection, with its limits. Sending never throws, so one client cannot break a round of sends. */
export class Link implements Connection {
  ageSeconds: number = 0;
  isClosed: boolean = false;
  /** For `authenticate`. */
  readonly context: unknown;
  /** From its first message on: who it says that it is, and once that has been checked, who it is. */
  admission: { readonly credentials: string; identity?: Identity } | undefined;
  readonly #connection: Connection;
  readonly #limits: Limits;
  readonly #messages: TokenBucket;
  readonly #bytes: TokenBucket;
  #hasFailed = false;

  constructor(connection: Connection, limits: Limits, context: unknown) {
    this.context = context;
    const { maxMessagesPerSecond: messages, maxBytesPerSecond: bytes } = limits;
    this.#connection = connection;
    this.#limits = limits;
    this.#messages = new TokenBucket(messages * BURST_SECONDS, messages);
    this.#bytes = new TokenBucket(Math.max(bytes * BURST_SECONDS, limits.maxMessageBytes), bytes);
  }

  get bufferedBytes(): number {
    return this.#connection.bufferedBytes ?? 0;
  }

  /** Lets time pass. Returns why the connection must end, if it must. */
  update(seconds: number): Rejection | undefined {
    this.ageSeconds += seconds;
    this.#messages.refill(seconds);
    this.#bytes.refill(seconds);
    if (this.#hasFailed) return new Rejection('disconnected', 'a message could not be sent.', false);
    const limit = this.#limits.maxBacklogBytes;
    if (this.bufferedBytes <= limit) return undefined;
    return new Rejection('limit-exceeded', `more than ${limit} bytes are waiting for this client.`, false);
  }

  /** Throws if a message that has come is over a limit. */
  admit(text: string): void {
    const { maxMessageBytes, maxMessagesPerSecond, maxBytesPerSecond } = this.#limits;
    const refuse = (limit: string): never => {
      throw new Rejection('limit-exceeded', `this client sent more than ${limit}, the room's limit.`);
    };
    if (text.length > maxMessageBytes) refuse(`${maxMessageBytes} bytes in a message`);
    if (!this.#messages.take(1)) refuse(`${maxMessagesPerSecond} messages a second`);
    // What is not ASCII goes on to the others as an escape of six bytes.
    const bytes = text.length + 5 * (text.match(/[\u007f-\uffff]/g)?.length ?? 0);
    if (!this.#bytes.take(bytes)) refuse(`${maxBytesPerSecond} bytes a second`);
  }

  tell(message: ServerMessage): void {
    this.send(encode(message));
  }

  send(message: Message): void {
    if (!this.isClosed) this.#attempt(() => this.#connection.send(message));
  }

  close(rejection?: Rejection): void {
    if (this.isClosed) return;
    if (rejection) this.send(encodeRejection(rejection));
    this.isClosed = true;
    this.#attempt(() => this.#connection.close());
  }

  #attempt(call: () => void): void {
    try {
      call();
    } catch {
      this.#hasFailed = true;
    }
  }
}
