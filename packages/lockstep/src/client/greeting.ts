import { encode } from '../protocol/codec.js';
import {
  type ClientMessage,
  type Hello,
  PIECE_BYTES,
  PROTOCOL_VERSION,
  requireSendable,
} from '../protocol/messages.js';

/** What is held is only an offer, so it is left out where it would take the greeting past any room's limits. */
export function greetingOf(hello: Hello): ClientMessage {
  const greeting: ClientMessage = ['hello', PROTOCOL_VERSION, hello];
  if (!hello.match?.held) return greeting;
  try {
    requireSendable('LockstepClient', greeting);
    if (encode(greeting).length <= PIECE_BYTES) return greeting;
  } catch {
    // It is nested too deeply.
  }
  return greetingOf({ ...hello, match: { ...hello.match, held: undefined } });
}
