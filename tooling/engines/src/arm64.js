import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureProgram } from '@orrery/chromium/programs';
import { root } from '@orrery/launcher/workspace';

const folder = join(root, '.cache', 'arm64');
const [hostRoot, guestRoot] = [join(folder, 'host'), join(folder, 'guest')];
const emulator = join(hostRoot, 'usr/bin/qemu-aarch64-static');
const shell = join(guestRoot, 'usr/bin/js102');

const shellPackages =
  'libmozjs-102-dev libmozjs-102-0 libc6 libstdc++6 libgcc-s1 zlib1g libicu72 libffi8 libnspr4 libreadline8 libtinfo6';

// Unpacks the Debian packages $2 of the architecture $1 into $0. With lists of its own it needs no root, and leaves
// the system's apt as it was. The last step makes $0, so an interrupted run leaves nothing that looks finished.
const unpack = `
  set -e; work="$0.work"; rm -rf "$0" "$work"; mkdir -p "$work/lists/partial" "$work/cache"; cd "$work"
  arch="\${1:-$(dpkg --print-architecture)}"
  apt() {
    apt-get -qq -oAPT::Architecture="$arch" -oAPT::Architectures="$arch" -oDir::State::Lists="$work/lists" \\
      -oDir::State::status=/dev/null -oDir::Cache="$work/cache" -oAPT::Sandbox::User="$(id -un)" "$@"
  }
  apt update || true
  apt download $2
  for file in *.deb; do dpkg-deb -x "$file" root; done
  mv root "$0"; rm -rf "$work"`;

/**
 * Why this machine cannot run the arm64 shell, if it cannot.
 * @returns {string | undefined}
 */
export function findArm64Obstacle() {
  if (process.arch === 'arm64') return 'this machine is arm64, so the other engines cover it';
  const release = existsSync('/etc/debian_version') ? readFileSync('/etc/debian_version', 'utf8') : '';
  return release.startsWith('12.')
    ? undefined
    : "the emulator and the shell are Debian 12's packages, and this is another system";
}

/**
 * The command that runs SpiderMonkey's arm64 shell under QEMU. Both are fetched into `.cache` on first use.
 * @returns {Promise<string[]>}
 */
export function ensureArm64SpiderMonkey() {
  return ensureProgram({
    name: 'QEMU and SpiderMonkey for arm64',
    find: async () => ([emulator, shell].every(existsSync) ? [emulator, '-L', guestRoot, shell] : undefined),
    installers: [
      [
        ['sh', '-c', unpack, hostRoot, '', 'qemu-user-static'],
        ['sh', '-c', unpack, guestRoot, 'arm64', shellPackages],
      ],
    ],
    advice: 'apt could not fetch qemu-user-static and the arm64 build of libmozjs-102-dev.',
    env: process.env,
  });
}
