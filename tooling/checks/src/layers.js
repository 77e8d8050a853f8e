const foundation = ['maths', 'fixed-point', 'runtime'];
const simulationFamilies = [
  ['atmos-core', 'api', 'api-dangerous'],
  ['physics'],
  ['ecs'],
  ['fire-core', 'fire-gpu', 'fire-host'],
  ['sand'],
];
const integration = [['serialization', 'lockstep'], ['levels']];
const apps = ['studio', 'cli', 'breach'];

/**
 * The packages that show and edit worlds. Nothing that simulates depends on them.
 * @type {string[]}
 */
export const viewerFamily = ['scenes', 'sim-drawer', 'workbench', 'viewer'];

/** @type {string[]} */
export const withoutZod = ['maths', 'fixed-point', 'runtime', 'ecs', 'physics'];

/**
 * Packages and folders that only show a world or drive it from outside, so the determinism bans do not apply.
 * @type {string[]}
 */
export const presentation = [
  'lockstep',
  'sand/src/render',
  'sim-drawer',
  'workbench',
  'viewer',
  'cli',
  'studio',
  'breach/src/page',
  'breach/src/server',
];

/**
 * The workspace packages that `name` may import, or undefined if it has no place in the layering.
 * @param {string} name A package's folder name.
 * @returns {string[] | undefined}
 */
export function allowedImports(name) {
  const top = ['couplings', ...viewerFamily];
  const everything = [...foundation, ...simulationFamilies.flat(), ...integration.flat(), ...top, ...apps];
  const chains = [
    ...[...simulationFamilies, ...integration].map((family) => [...foundation, ...family]),
    everything,
  ];
  const chain = chains.find((candidate) => candidate.includes(name));
  return chain?.slice(0, chain.indexOf(name));
}
