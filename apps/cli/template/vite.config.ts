import type { Server } from 'node:http';
import { startRelay } from '@orrery/lockstep/node';
import { defineConfig, type Plugin } from 'vite';
import { game } from './src/game.ts';

/** Hosts the rooms on Vite's own server, which starts again whenever the rules change. */
function rooms(): Plugin {
  let relay: { close(): Promise<void> } | undefined;
  return {
    name: 'rooms',
    async configureServer({ httpServer }) {
      if (httpServer) relay = await startRelay({ game, server: httpServer as Server, path: '/rooms' });
    },
    closeBundle: () => relay?.close(),
  };
}

export default defineConfig({ plugins: [rooms()], build: { chunkSizeWarningLimit: 2000 } });
