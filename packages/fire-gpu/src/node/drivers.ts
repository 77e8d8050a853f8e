import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

// A Vulkan driver is named by its manifest, a small JSON file.

const SWIFTSHADER_MANIFEST = 'vk_swiftshader_icd.json';
const BROWSER_COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'microsoft-edge'];
const BROWSER_FOLDERS = [
  '/usr/lib/chromium',
  '/usr/lib/chromium-browser',
  '/usr/lib64/chromium-browser',
  '/opt/google/chrome',
  '/opt/microsoft/msedge',
  '/snap/chromium/current/usr/lib/chromium-browser',
];

function pathsIn(folder: string): string[] {
  try {
    return readdirSync(folder)
      .sort()
      .map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** The manifests that the Vulkan loader finds by itself on Linux. */
export function systemDrivers(env: NodeJS.ProcessEnv): string[] {
  const roots = [
    env.XDG_CONFIG_HOME || join(homedir(), '.config'),
    env.XDG_CONFIG_DIRS || '/etc/xdg',
    '/etc',
    env.XDG_DATA_HOME || join(homedir(), '.local/share'),
    env.XDG_DATA_DIRS || '/usr/local/share:/usr/share',
  ];
  return roots.flatMap((list) => list.split(':')).flatMap((root) => pathsIn(join(root, 'vulkan/icd.d')));
}

/** The folders of installed Chromium browsers, each of which brings SwiftShader and a Vulkan loader. */
export function browserFolders(env: NodeJS.ProcessEnv): string[] {
  const commands = (env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => BROWSER_COMMANDS.map((name) => join(folder, name)));
  const downloads = pathsIn(env.PLAYWRIGHT_BROWSERS_PATH || join(homedir(), '.cache/ms-playwright'));
  const folders = [
    ...[env.CHROMIUM_PATH ?? '', ...commands]
      .filter((path) => existsSync(path))
      .map((path) => dirname(realpathSync(path))),
    ...BROWSER_FOLDERS,
    ...downloads.reverse().flatMap(pathsIn),
  ];
  return [...new Set(folders)].filter((folder) => existsSync(join(folder, SWIFTSHADER_MANIFEST)));
}

/** The installed software drivers, the fastest first. */
export function softwareDrivers(env: NodeJS.ProcessEnv): string[] {
  const conda = env.CONDA_PREFIX ? pathsIn(join(env.CONDA_PREFIX, 'share/vulkan/icd.d')) : [];
  return [
    ...[...conda, ...systemDrivers(env)].filter((path) => /lvp_icd[^/]*\.json$/.test(path)),
    ...browserFolders(env).map((folder) => join(folder, SWIFTSHADER_MANIFEST)),
  ];
}
