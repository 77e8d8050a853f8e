import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { placesOnPath } from './programs.js';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome'];
// Distributions put a script on the PATH, and the browser itself in one of these.
const PACKAGE_FOLDERS = ['/usr/lib/chromium', '/usr/lib/chromium-browser', '/usr/lib64/chromium-browser'];

/**
 * @typedef {object} Chromium
 * @property {string} executable
 * @property {string | undefined} driver SwiftShader's Vulkan manifest. Only Linux needs it, for Dawn in Node.
 */

/**
 * `CHROMIUM_PATH`, else the browser on the PATH, else Playwright's download. On Linux it must have its SwiftShader.
 * @param {NodeJS.ProcessEnv} env
 * @returns {Promise<Chromium | undefined>}
 */
export async function findChromium(env) {
  const installed = [env.CHROMIUM_PATH ?? '', ...placesOnPath(env, COMMANDS)].map(inspect).find(Boolean);
  return installed ?? inspect((await import('playwright-core')).chromium.executablePath());
}

/**
 * @param {string} executable
 * @returns {Chromium | undefined}
 */
function inspect(executable) {
  if (!existsSync(executable)) return undefined;
  if (process.platform !== 'linux') return { executable, driver: undefined };
  const driver = [dirname(realpathSync(executable)), ...PACKAGE_FOLDERS]
    .map((folder) => join(folder, 'vk_swiftshader_icd.json'))
    .find((path) => existsSync(path));
  return driver ? { executable, driver } : undefined;
}
