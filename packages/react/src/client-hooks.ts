import type { ClientStatus, LockstepClient } from '@orrery/lockstep';
import type { OrreryError, Simulation, Stack } from '@orrery/runtime';
import { invalidArgument } from '@orrery/runtime/engine';
import { useRunner } from './runner.js';
import { useWorldValue } from './world-hooks.js';

export interface Connection {
  readonly status: ClientStatus;
  /** This player's number, once the room has given one. */
  readonly player: number | undefined;
  /** Why it has closed. */
  readonly error: OrreryError | undefined;
}

/** The provider's client, for `setInput` and `send`. Using it causes no further renders. */
export function useClient<World extends Simulation = Stack>(): LockstepClient<World> {
  const { client } = useRunner('useClient');
  if (client) return client as LockstepClient<World>;
  throw invalidArgument('useClient', 'the provider runs a local world. Give it a LockstepClient.');
}

/** How the provider's client stands with its room. It renders again only when that changes. */
export function useConnection(): Connection {
  const client = useClient();
  return useWorldValue(() => ({ status: client.status, player: client.player, error: client.error }));
}
