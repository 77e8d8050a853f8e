import { createHmac } from 'node:crypto';
import { requireName, requireNumber, requireOptions } from '@orrery/runtime/engine';
import { isSameSecret } from '../protocol/keys.js';
import { Rejection } from '../protocol/messages.js';

function sign(secret: string, room: string, expiry: string): string {
  return `${expiry}.${createHmac('sha256', secret).update(`${expiry}.${room}`).digest('hex')}`;
}

/**
 * The token that opens one room of a relay which was started with this `secret`, for an hour unless it says
 * otherwise. A player who has a seat by then can still return to it.
 */
export function createRoomToken(
  secret: string,
  room: string,
  options: { readonly expiresInSeconds?: number | undefined } = {},
): string {
  const operation = 'createRoomToken';
  const { expiresInSeconds = 3600 } = requireOptions(operation, options, ['expiresInSeconds']);
  const expiry = Date.now() / 1000 + requireNumber(operation, 'expiresInSeconds', expiresInSeconds, 0, 1e10);
  return sign(
    requireName(operation, 'the secret', secret),
    requireName(operation, 'the room', room),
    String(Math.ceil(expiry)),
  );
}

export function requireRoomToken(secret: string, room: string, token: string, isReturning: boolean): void {
  const [expiry = ''] = token.split('.');
  if (!isSameSecret(sign(secret, room, expiry), token))
    throw new Rejection('wrong-token', 'the room needs another token.');
  if (!isReturning && Number(expiry) < Date.now() / 1000)
    throw new Rejection('token-expired', 'the token has expired. Ask for a new one.');
}
