import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { delimiter, join } from 'node:path';
import lockfile from 'proper-lockfile';

/** @typedef {readonly (readonly string[])[]} Installer Commands to run in order. */

/**
 * Every place where the PATH could hold one of these commands.
 * @param {NodeJS.ProcessEnv} env
 * @param {string[]} commands
 * @returns {string[]}
 */
export function placesOnPath(env, commands) {
  return (env.PATH ?? '').split(delimiter).flatMap((folder) => commands.map((name) => join(folder, name)));
}

/**
 * The installer of a Debian package, or none where this process may not use apt.
 * @param {string} name
 * @returns {Installer[]}
 */
export function aptInstallers(name) {
  if (process.getuid?.() !== 0 || !existsSync('/etc/debian_version')) return [];
  const apt = ['apt-get', '-qq', '-o', 'DPkg::Lock::Timeout=300'];
  return [
    [
      [...apt, 'update'],
      [...apt, 'install', '-y', '--no-install-recommends', name],
    ],
  ];
}

/**
 * Not synchronous, because the lock must be refreshed meanwhile.
 * @param {readonly string[]} command
 * @param {NodeJS.ProcessEnv} env
 * @returns {Promise<string>} What went wrong, if anything.
 */
function run([program = '', ...args], env) {
  return new Promise((resolve) => {
    const child = spawn(program, args, {
      env: { ...env, DEBIAN_FRONTEND: 'noninteractive' },
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    let errors = '';
    child.stderr.on('data', (text) => {
      errors += text;
    });
    child.on('error', (error) => resolve(`${program}: ${error.message}\n`));
    child.on('close', (status) =>
      resolve(status === 0 ? '' : `${program} ${args.join(' ')} failed:\n${errors}\n`),
    );
  });
}

/**
 * Finds a program, and installs it if there is none. Processes that ask at once take turns, so only one installs.
 * @template Found
 * @param {object} program
 * @param {string} program.name
 * @param {() => Promise<Found | undefined>} program.find
 * @param {Installer[]} program.installers Tried in order, until the program is found.
 * @param {string} program.advice The error if none works.
 * @param {NodeJS.ProcessEnv} program.env
 * @returns {Promise<Found>}
 */
export async function ensureProgram({ name, find, installers, advice, env }) {
  let found = await find();
  if (found) return found;
  const release = await lockfile.lock(join(tmpdir(), `orrery-install-${userInfo().uid}`), {
    realpath: false,
    stale: 60_000,
    retries: { retries: 4000, factor: 1, minTimeout: 250 },
  });
  let failures = '';
  try {
    found = await find();
    for (const installer of installers) {
      if (found) break;
      console.error(`Installing ${name}…`);
      // A failed step is not the end: apt can often install although one of its sources did not update.
      for (const command of installer) failures += await run(command, env);
      found = await find();
    }
  } finally {
    await release();
  }
  if (found) return found;
  throw new Error(`${advice}\n${failures}`);
}
