import { delimiter, dirname } from 'node:path';
import { fetchTool } from '@orrery/launcher/set-up';

/** The npm of this machine, and npm 12, which refuses git dependencies and install scripts by default. */
export const npmVersions = [
  { npm: 'the installed npm', adapt: (env) => env },
  {
    npm: 'npm 12',
    adapt: (env) => ({
      ...env,
      PATH: `${dirname(fetchTool('npm@12.2.3', '.bin/npm'))}${delimiter}${env.PATH}`,
    }),
  },
];
