import { startServer } from '@orrery/colyseus/node';
import { busyGame, hollowGame, PLAYERS, playInMemory } from './world.js';

/** Where another process finds this module once it has been built. */
export const moduleUrl: string = import.meta.url;

/** Runs the server that `orrery serve --redis` does, and sends its address to the parent process. */
export async function serve(isHollow: boolean, redis: string): Promise<void> {
  const game = isHollow ? hollowGame() : busyGame();
  // A server that has been up for a while no longer spends its time compiling.
  playInMemory(game, 20);
  const limits = { maxPlayers: PLAYERS.length, maxRooms: 4096, maxPerAddress: 65_536 };
  const { url } = await startServer({ game, redis, ...limits });
  process.on('disconnect', () => process.exit());
  process.send!(url);
}
