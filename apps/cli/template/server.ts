import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { startRelay } from '@orrery/lockstep/node';
import sirv from 'sirv';
import { game } from './src/game.ts';

// Set HOST=0.0.0.0 to let other machines in.
const { HOST = '127.0.0.1', PORT = '8080' } = process.env;
const server = createServer(sirv('dist/page'));
await startRelay({ game, server, path: '/rooms' });
server.listen(Number(PORT), HOST, () =>
  console.log(`http://${HOST}:${(server.address() as AddressInfo).port}/`),
);
