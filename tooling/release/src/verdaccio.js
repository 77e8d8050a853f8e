import { join } from 'node:path';
import { runServer } from 'verdaccio';

// A process of its own, which reports its port to its parent and ends with it.

const [folder = '', upstream = ''] = process.argv.slice(2);
const server = await runServer(
  /** @type {any} */ ({
    configPath: join(folder, 'config.yaml'),
    storage: join(folder, 'storage'),
    uplinks: { upstream: { url: upstream, timeout: '5m', maxage: '1h', max_fails: 100 } },
    packages: {
      // With no proxy, Orrery's names are never asked for anywhere else.
      '@orrery/*': { access: '$all', publish: '$all' },
      '**': { access: '$all', proxy: 'upstream' },
    },
    max_body_size: '100mb',
    web: { enable: false },
    log: { type: 'stdout', format: 'pretty', level: 'fatal' },
  }),
);
server.listen(0, '127.0.0.1', () => process.send?.(server.address().port));
process.on('disconnect', () => process.exit());
