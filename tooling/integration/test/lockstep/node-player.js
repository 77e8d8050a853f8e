import { createWebSocketTransport } from '@orrery/lockstep/node';
import play from './player.js';

const result = await play(JSON.parse(process.argv[2]), createWebSocketTransport);
process.stdout.write(JSON.stringify(result), () => process.exit());
