import { formatHash } from '@orrery/maths';
import { hashCheckpoint, isOrreryError, replayAsync } from '@orrery/runtime';
import { OrreryError, otherRules, restate } from '@orrery/runtime/engine';
import type { Save } from '@orrery/serialization';
import { formatNumber } from '@orrery/toolkit';
import type { Rebuilt } from '@orrery/workbench/internal';
import type { Command } from 'commander';
import { describeFailure, InputError } from '../failure.js';
import { addCommonFlags, type CommonFlags } from '../flags.js';
import { loadMeans } from '../load.js';
import { printResult } from '../output.js';
import { loadSave } from '../saves/files.js';
import { worldFor } from '../saves/rebuild.js';

/** Returns how many hashes it has checked. */
async function check(
  { world, sceneChange, restore }: Rebuilt,
  { info, checkpoint, recording }: Save,
): Promise<number> {
  const stored = recording?.waypoints ?? [{ tickCount: info.tickCount, hash: info.hash, checkpoint }];
  const wrong = stored.find((each) => each.checkpoint && hashCheckpoint(each.checkpoint) !== each.hash);
  if (wrong)
    throw new InputError(`the checkpoint of tick ${wrong.tickCount} does not have its recorded hash.`);
  if (!recording) {
    restore(checkpoint);
    return 1;
  }
  if (sceneChange) throw otherRules('verify', sceneChange);
  await replayAsync(world, recording);
  const last = recording.waypoints.at(-1);
  const hasOwnEndHash = recording.endHash !== undefined && recording.endHash !== last?.hash;
  return recording.waypoints.length + Number(hasOwnEndHash);
}

function describeCheck(hashes: number): string {
  if (hashes === 0) return 'it replays, but has no hash to check';
  return hashes === 1 ? '1 hash matches' : `${formatNumber(hashes)} hashes match`;
}

async function verifySave(path: string, save: Save, flags: CommonFlags): Promise<void> {
  const rebuilt = await worldFor(path, save, await loadMeans());
  const { world } = rebuilt;
  try {
    const hashes = await check(rebuilt, save);
    const result = { ok: true, tick: world.tickCount, hash: formatHash(world.computeStateHash()), hashes };
    printResult(
      flags.json,
      result,
      () =>
        `ok: ${describeCheck(hashes)}; tick ${formatNumber(result.tick)} has the state hash ${result.hash}`,
    );
  } catch (cause) {
    const known = isOrreryError(cause)
      ? cause
      : new OrreryError('failed', 'verify', describeFailure(cause), { cause });
    throw restate(known, { file: path });
  } finally {
    world.dispose();
  }
}

async function verify(path: string, flags: CommonFlags): Promise<void> {
  let save: Save | undefined;
  try {
    save = await loadSave(path);
    await verifySave(path, save, flags);
  } catch (error) {
    const { tickCount = null, hash } = save?.info ?? {};
    const known = isOrreryError(error) ? error : undefined;
    const failure = {
      ok: false,
      tick: tickCount,
      hash: hash === undefined ? null : formatHash(hash),
      code: known?.code,
      error: known ? [known.path, known.problem].join(' ').trim() : describeFailure(error),
    };
    if (flags.json) printResult(true, failure, () => failure.error);
    throw error;
  }
}

export function addVerifyCommand(program: Command): void {
  const command = program
    .command('verify')
    .description('run a replay and check every hash, or check that a save opens')
    .argument('<file>');
  addCommonFlags(command).action(verify);
}
