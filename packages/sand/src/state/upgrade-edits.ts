import { incompatibleCheckpoint, isRecord, type Renames, renamed, show } from '@orrery/runtime/engine';
import { PAINTER_METHODS } from '../edits/editor.js';
import type { ScheduledEdit } from '../edits/edits.js';
import type { Catalog } from '../materials/catalog.js';

/**
 * Fits a save's scheduled edits to today's names. One that named a missing material would fault the world in its
 * tick, however often the save was opened. The arguments of a game's own edits are the game's to read.
 */
export function upgradeEdits(
  scheduled: readonly ScheduledEdit[],
  catalog: Catalog,
  renames: Renames,
): ScheduledEdit[] {
  return scheduled.flatMap((edit) => {
    if (PAINTER_METHODS.some((name) => name === edit.key)) return upgradeBuiltIn(edit, catalog, renames);
    const key = renamed(renames, edit.key);
    return key === null ? [] : { ...edit, key };
  });
}

function upgradeBuiltIn(edit: ScheduledEdit, catalog: Catalog, renames: Renames): ScheduledEdit {
  if (!isRecord(edit.args)) return edit;
  const successorOf = (old: string): string | null => {
    const name = renamed(renames, old);
    if (name === null || catalog.has(name)) return name;
    throw incompatibleCheckpoint(
      `the save has scheduled a ${edit.key} that names ${show(old)}. Add that material or tag, or rename it, to null to drop it.`,
    );
  };
  const materialFor = (old: string): string => successorOf(old) ?? 'empty';
  const args: Record<string, unknown> = { ...edit.args };
  for (const key of ['material', 'fill']) {
    if (typeof args[key] === 'string') args[key] = materialFor(args[key]);
  }
  for (const key of ['replace', 'only']) {
    if (args[key]) args[key] = [args[key] as string].flat().flatMap((old) => successorOf(old) ?? []);
  }
  if (isRecord(args.blueprint) && Array.isArray(args.blueprint.materials)) {
    args.blueprint = { ...args.blueprint, materials: args.blueprint.materials.map(materialFor) };
  }
  const palette = catalog.find(args.material as string)?.palette;
  if (palette && typeof args.color === 'number') args.color %= palette.length;
  return { ...edit, args };
}
