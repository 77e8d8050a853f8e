import { startRelay } from '@orrery/lockstep/node';
import { busyGame, playInMemory } from './world.js';

const [WARM_UP_MATCHES, WARM_UP_SECONDS] = [4, 10];

/** Where another process finds this module once it has been built. */
export const moduleUrl: string = import.meta.url;

export interface Usage {
  readonly cpuMilliseconds: number;
  /** Summed over all rooms. */
  readonly ticks: number;
}

/** Runs a relay, sends its address to the parent process, and answers each message with its usage so far. */
export async function serve(isAuthority: boolean): Promise<void> {
  const game = isAuthority ? busyGame() : undefined;
  // A relay that has been up for a while no longer spends its time compiling.
  for (let match = 0; game && match < WARM_UP_MATCHES; match++) playInMemory(game, WARM_UP_SECONDS);
  const relay = await startRelay({ game, maxPerAddress: 4096, maxRecordingBytes: 0 });
  process.on('message', () => {
    const { user, system } = process.cpuUsage();
    const ticks = [...relay.rooms.values()].reduce((sum, { tickCount }) => sum + tickCount, 0);
    process.send!({ cpuMilliseconds: (user + system) / 1000, ticks } satisfies Usage);
  });
  process.on('disconnect', () => process.exit());
  process.send!(relay.url);
}
