const foundation = ['maths', 'fixed-point', 'runtime'];
const families = {
  atmos: ['atmos-core', 'api', 'api-dangerous', 'station'],
  physics: ['physics'],
  ecs: ['ecs'],
  fire: ['fire-core', 'fire-gpu', 'fire-host'],
  sand: ['sand'],
};
const engines = Object.values(families).flat();
const integration = [['serialization', 'lockstep', 'colyseus'], ['levels'], ['view']];
const bridges = ['couplings', 'sim-drawer', 'three', 'react'];
const plugins = [...Object.keys(families), 'station', 'couplings'].map((family) => `${family}-tools`);
/** Each knows plug-ins only through the contract, and engines not at all. */
const tools = ['scenes', 'workbench', 'viewer', 'studio', 'cli'];

/** The one file of the tools that names plug-ins, and what the viewer's build derives from it. */
const STANDARD_LISTS = ['packages/scenes/src/standard.ts', 'packages/viewer/src/generated/standard.ts'];

/**
 * The packages that show and edit worlds. Nothing that simulates depends on them.
 * @type {string[]}
 */
export const viewerFamily = [
  'sim-drawer',
  'three',
  'react',
  'toolkit',
  ...plugins,
  'scenes',
  'workbench',
  'viewer',
];

/** @type {string[]} */
export const withoutZod = ['maths', 'fixed-point', 'runtime', 'ecs', 'physics'];

/**
 * Packages and folders that only show a world or drive it from outside, so the determinism bans do not apply.
 * @type {string[]}
 */
export const presentation = [
  'lockstep',
  'colyseus',
  'view',
  'sand/src/render',
  'sim-drawer',
  'three',
  'react',
  'toolkit/src/reports',
  ...['toolkit', ...plugins].map((name) => `${name}/src/view`),
  ...plugins.map((name) => `${name}/src/report`),
  'atmos-tools/src/readings',
  'workbench',
  'viewer',
  'cli',
  'studio',
  'breach/src/page',
  'breach/src/server',
];

/** Each package may import those before it in the first chain that holds it. */
const chains = [
  ...[...Object.values(families), ...integration].map((family) => [...foundation, ...family]),
  [...foundation, ...engines, ...integration.flat(), ...bridges],
  [...foundation, 'levels', 'sim-drawer', 'toolkit'],
  ...Object.entries(families).map(([name, family]) => [
    ...foundation,
    ...family,
    'levels',
    'sim-drawer',
    'three',
    'toolkit',
    `${name}-tools`,
  ]),
  [...foundation, ...engines, 'levels', ...bridges, 'toolkit', ...plugins],
  [...foundation, ...integration.flat(), 'sim-drawer', 'three', 'toolkit', ...plugins, ...tools],
  [...foundation, ...engines, ...integration.flat(), ...bridges, 'breach'],
];

/**
 * The workspace packages that `name` may depend on, or undefined if it has no place in the layering.
 * @param {string} name A package's folder name.
 * @returns {string[] | undefined}
 */
export function allowedImports(name) {
  const chain = chains.find((candidate) => candidate.includes(name));
  return chain?.slice(0, chain.indexOf(name));
}

/**
 * Whether an import would teach the contract or a tool about an engine, through a package that it may depend on.
 * @param {string} file Such as `packages/workbench/src/index.ts`.
 * @param {string} specifier
 * @returns {boolean}
 */
export function reachesAnEngine(file, specifier) {
  if (!['toolkit', ...tools].includes(file.split('/')[1] ?? '') || STANDARD_LISTS.includes(file))
    return false;
  // Only `sim-drawer/core` and the main entry point of `three` are free of engines.
  return /^@orrery\/(sim-drawer$|three\/)/.test(specifier) || plugins.includes(specifier.split('/')[1] ?? '');
}
