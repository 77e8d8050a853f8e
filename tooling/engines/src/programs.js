import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { aptInstallers, ensureProgram, placesOnPath } from '@orrery/chromium/programs';
import { fetchTool } from '@orrery/launcher/set-up';
import { root } from '@orrery/launcher/workspace';

const BUN = 'bun@1.5.0';
const DEBIAN_PACKAGE = 'libmozjs-102-dev';

/**
 * `BUN_PATH`, else Bun's own npm package. It is large, so it is fetched on demand and is not in the lock file.
 * @returns {string}
 */
export function ensureBun() {
  return process.env.BUN_PATH || fetchTool(BUN, 'bun/bin/bun.exe');
}

/**
 * `SPIDERMONKEY_PATH`, else a shell on the PATH, else Debian's. Without root, that is unpacked into `.cache`.
 * @returns {Promise<string>}
 */
export function ensureSpiderMonkey() {
  const { env } = process;
  const unpacked = join(root, '.cache', DEBIAN_PACKAGE);
  const places = [
    env.SPIDERMONKEY_PATH ?? '',
    ...placesOnPath(env, ['js140', 'js128', 'js115', 'js102', 'spidermonkey']),
    join(unpacked, 'usr/bin/js102'),
  ];
  mkdirSync(unpacked, { recursive: true });
  const unpack = ['sh', '-c', 'cd "$0" && apt-get -qq download "$1" && dpkg-deb -x "$1"_*.deb .'];
  return ensureProgram({
    name: 'SpiderMonkey',
    find: async () => places.find((place) => existsSync(place)),
    installers: [...aptInstallers(DEBIAN_PACKAGE), [[...unpack, unpacked, DEBIAN_PACKAGE]]],
    advice: `The tests need SpiderMonkey's shell: Debian's ${DEBIAN_PACKAGE}, or Homebrew's spidermonkey with SPIDERMONKEY_PATH set to its "js".`,
    env,
  });
}
