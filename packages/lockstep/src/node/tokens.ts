import { createHmac } from 'node:crypto';
import { requireName } from '@orrery/runtime/engine';

/** The token that opens one room of a relay which was started with this `secret`. */
export function createRoomToken(secret: string, room: string): string {
  requireName('createRoomToken', 'the secret', secret);
  requireName('createRoomToken', 'the room', room);
  return createHmac('sha256', secret).update(room).digest('hex');
}
