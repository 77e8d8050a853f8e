import {
  renameGasesIn,
  renameGasesInLedger,
  renameOutsideGases,
  wakeBlock,
} from '@orrery/atmos-core/internal';
import { Hasher } from '@orrery/maths';
import type { Checkpoint, Data } from '@orrery/runtime';
import {
  badCheckpoint,
  hashData,
  incompatibleCheckpoint,
  isRecord,
  type Renames,
  renamed,
  show,
} from '@orrery/runtime/engine';
import type { AtmosConfig } from '../config/config.js';
import type { SavedStage } from './stages.js';

/** Gases and reactions are the game's. The other settings are the save's, and new solver settings join them. */
function mergeConfigs(saved: AtmosConfig, own: AtmosConfig): AtmosConfig {
  const { gases, reactions, defaultMolarHeatCapacity } = own.toJSON();
  const added = own.solverSettings.filter(({ key }) => !saved.solverSettings.some((old) => old.key === key));
  return saved.with({
    gases,
    reactions,
    defaultMolarHeatCapacity,
    solverSettings: [...saved.solverSettings, ...added],
  });
}

/** The game's stages, each enabled as it was in the save. */
function mergeStages(
  saved: readonly SavedStage[],
  own: readonly SavedStage[],
  renames: Renames,
): SavedStage[] {
  const enabled = new Map<string | null, boolean>();
  for (const stage of saved) {
    const name = renamed(renames, stage?.name);
    if (name !== null && !stage?.isBuiltIn && !own.some((each) => each.name === name)) {
      throw incompatibleCheckpoint(
        `the save needs the solver ${show(name)}. Register it, or rename or drop it with the option rename.`,
      );
    }
    enabled.set(name, stage.isEnabled);
  }
  return own.map((stage) => ({ ...stage, isEnabled: enabled.get(stage.name) ?? stage.isEnabled }));
}

/** Fits a checkpoint to a world's gases, reactions and solvers, by name. */
export function upgradeWorld(
  checkpoint: Checkpoint,
  renames: Renames,
  savedConfig: AtmosConfig,
  own: { readonly config: AtmosConfig; readonly stages: readonly SavedStage[] },
): Checkpoint {
  const { header } = checkpoint;
  if (!isRecord(header) || !Array.isArray(header.solvers)) throw badCheckpoint('it has no solver pipeline');
  const config = mergeConfigs(savedConfig, own.config);
  const solvers = mergeStages(header.solvers, own.stages, renames);
  const hashOf = (stages: unknown): bigint => hashData(new Hasher(), stages).digest();
  // What was at rest under the old rules may not be under the new.
  const mustWake =
    Array.from(savedConfig.gases).some(({ name }) => renames.get(name)) ||
    !config.equals(savedConfig) ||
    hashOf(solvers) !== hashOf(header.solvers);
  if (!mustWake) return checkpoint;

  const known = Array.from(config.gases, ({ name }) => name);
  // Gas that is held cannot be dropped, because its heat would stay behind.
  const nameOf = (gas: string): string => renamed(renames, gas) ?? gas;
  const blocks = renameOutsideGases(checkpoint.blocks, nameOf).map((block) =>
    block.key === 'config'
      ? { ...block, header: config.toJSON() as Data }
      : wakeBlock(renameGasesIn(block, nameOf, known)),
  );
  const ledger = renameGasesInLedger(header.ledger, nameOf);
  return { ...checkpoint, header: { ...(header as object), solvers, ledger }, blocks };
}
