import { createNodeWebSocketTransport } from '@orrery/lockstep/node';
import play from './player.js';

const result = await play(JSON.parse(process.argv[2]), createNodeWebSocketTransport);
process.stdout.write(JSON.stringify(result), () => process.exit());
