import type { Checkpoint, Simulation } from '@orrery/runtime';
import { coreOf, isRecord, OrreryError, requireName, requireOptions, show } from '@orrery/runtime/engine';

export interface RestoreOptions {
  /**
   * New names by old ones, or null for what the game has dropped. A name inside a member follows the member's
   * present name and a colon: `{ 'old-system': null, 'ecs:hp': 'health', 'atmos:o2': 'oxygen' }`.
   */
  readonly rename?: Readonly<Record<string, string | null>> | undefined;
}

/**
 * Restores a save into a game that may have been patched since. Members, systems, gases, solvers and components
 * go by name, and then the game's `migrate` runs. If it throws, nothing has changed.
 *
 * - Members take today's order. A new system has its default state, and a new engine keeps the state that it has.
 * - A system of an earlier `version` goes through its `migrate`, which gets its tables as tables. Its `options`
 *   are today's.
 * - Components, fields, relations and collectors go by name. New ones are empty or take defaults.
 * - The gas registry and the reactions are today's, and everything wakes if they differ. Other gas settings are
 *   the save's. Gas that is held cannot be dropped, but `rename` can turn it into another gas, keeping its moles
 *   and energy.
 * - Solvers are today's pipeline, each enabled as it was.
 * - Fire's material classes and sand's materials go by name.
 * - Sand's materials, reactions and passes are today's; its seed, bounds and gravity are the save's. Changed
 *   chunks wake if anything differs.
 */
export function restoreSave(
  simulation: Simulation,
  save: { readonly checkpoint: Checkpoint },
  options: RestoreOptions = {},
): void {
  const operation = 'restoreSave';
  const { rename = {} } = requireOptions(operation, options, ['rename']);
  if (
    typeof simulation?.restoreCheckpoint !== 'function' ||
    !isRecord(save?.checkpoint) ||
    !isRecord(rename)
  ) {
    const problem = `pass a simulation, a decoded save or { checkpoint }, and an object as rename, not ${show(simulation)}, ${show(save)} and ${show(rename)}.`;
    throw new OrreryError('invalid-argument', operation, problem);
  }
  const renames = new Map(Object.entries(rename));
  for (const [old, name] of renames) if (name !== null) requireName(operation, `rename[${show(old)}]`, name);
  const core = coreOf(simulation);
  if (core) core.restoreSave(save.checkpoint, renames);
  else simulation.restoreCheckpoint(save.checkpoint);
}
