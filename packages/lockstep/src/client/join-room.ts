import type { Simulation } from '@orrery/runtime';
import { OrreryError } from '@orrery/runtime/engine';
import { encode } from '../protocol/codec.js';
import { createKey } from '../protocol/keys.js';
import { badMessage, PROTOCOL_VERSION, Rejection, readServerMessage } from '../protocol/messages.js';
import type { Setup } from '../protocol/rules.js';
import type { Connection, Receiver, Transport } from '../transports/transport.js';
import { LockstepClient } from './client.js';
import { credentialsOf, type LockstepClientOptions, requireClientOptions } from './options.js';

const ATTEMPT_MILLISECONDS = 10_000;
const RETRY_MILLISECONDS = 1000;

interface Answer {
  readonly setup: Setup;
  /** Gives the connection that asked to the client, and makes new ones after that. */
  readonly transport: Transport;
  close(): void;
}

function ask(transport: Transport, question: string): Promise<Answer> {
  return new Promise((resolve, reject) => {
    let client: Receiver | undefined;
    let connection: Connection | undefined;
    const close = (): void => {
      clearTimeout(timer);
      const open = connection;
      connection = undefined;
      open?.close();
    };
    const fail = (error: unknown): void => {
      close();
      reject(error);
    };
    const timer = setTimeout(
      () => fail(new Rejection('timeout', 'no answer came.', false)),
      ATTEMPT_MILLISECONDS,
    );
    const connect = (receiver: Receiver): Connection => {
      if (client || !connection) return transport.connect(receiver);
      client = receiver;
      return connection;
    };
    connection = transport.connect({
      receive(message) {
        if (client) return client.receive(message);
        try {
          const read = typeof message === 'string' ? readServerMessage(message) : undefined;
          if (read?.[0] === 'close') throw new Rejection(read[1], read[2], read[3]);
          if (read?.[0] !== 'setup') throw badMessage('an answer that was not asked for');
          clearTimeout(timer);
          resolve({ setup: read[1], transport: { connect }, close });
        } catch (error) {
          fail(error);
        }
      },
      close: () =>
        client ? client.close() : fail(new Rejection('disconnected', 'the connection ended.', false)),
    });
    connection.send(question);
  });
}

/**
 * A client whose world has been built with the room's own seed and `gameOptions`, for which it asks first. Use it
 * when those decide more than the state: which members there are, their options, or values that code closes over.
 * It rejects with the error that a client would close with.
 */
export async function joinRoom<World extends Simulation>(
  options: Omit<LockstepClientOptions<World>, 'seed' | 'gameOptions'>,
): Promise<LockstepClient<World>> {
  requireClientOptions(options);
  const { reconnectSeconds = 60, seatKey = createKey() } = options;
  const question = encode(['ask', PROTOCOL_VERSION, credentialsOf(options, seatKey)]);
  const deadline = performance.now() + 1000 * reconnectSeconds;
  for (;;) {
    let answer: Answer | undefined;
    try {
      answer = await ask(options.transport, question);
      return new LockstepClient({ ...options, ...answer.setup, seatKey, transport: answer.transport });
    } catch (error) {
      answer?.close();
      if (!(error instanceof Rejection)) throw error;
      if (error.isFinal) throw new OrreryError(error.code, 'joinRoom', error.message);
      const problem = `the room could not be reached for ${reconnectSeconds} seconds: ${error.message}`;
      if (performance.now() > deadline) throw new OrreryError('unreachable', 'joinRoom', problem);
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
  }
}
