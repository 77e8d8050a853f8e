import { formatHash } from '@orrery/maths';
import { hashCheckpoint, isOrreryError, replayAsync } from '@orrery/runtime';
import type { Save } from '@orrery/serialization';
import { type OwnWorld, restoreEitherWay } from '@orrery/workbench/internal';
import type { Command } from 'commander';
import { describeFailure, InputError } from '../failure.js';
import { addCommonFlags, type CommonFlags } from '../flags.js';
import { loadGame } from '../load.js';
import { formatNumber, printResult } from '../output.js';
import { loadSave } from '../saves/files.js';
import { worldFor } from '../saves/rebuild.js';

/** Returns how many hashes it has checked. */
async function check(world: OwnWorld, { info, checkpoint, recording }: Save): Promise<number> {
  const stored = recording?.waypoints ?? [{ tickCount: info.tickCount, hash: info.hash, checkpoint }];
  const wrong = stored.find((each) => each.checkpoint && hashCheckpoint(each.checkpoint) !== each.hash);
  if (wrong)
    throw new InputError(`the checkpoint of tick ${wrong.tickCount} does not have its recorded hash.`);
  if (!recording) {
    restoreEitherWay(world, checkpoint);
    return 1;
  }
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
  const world = await worldFor(path, save, await loadGame(flags.game));
  try {
    const hashes = await check(world, save);
    const result = { ok: true, tick: world.tickCount, hash: formatHash(world.computeStateHash()), hashes };
    printResult(
      flags.json,
      result,
      () =>
        `ok: ${describeCheck(hashes)}; tick ${formatNumber(result.tick)} has the state hash ${result.hash}`,
    );
  } catch (cause) {
    const message = describeFailure(cause).replace(/^(replayAsync|restoreCheckpoint): /, '');
    throw new InputError(`${path}: ${message}`, { cause });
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
    const failure = {
      ok: false,
      tick: tickCount,
      hash: hash === undefined ? null : formatHash(hash),
      code: [error, (error as Error).cause].find(isOrreryError)?.code,
      error: describeFailure(error).replace(`${path}: `, ''),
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
