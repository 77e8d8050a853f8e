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

async function verify(path: string, flags: CommonFlags): Promise<void> {
  const game = await loadGame(flags.game);
  const save = await loadSave(path);
  const world = await worldFor(path, save, game);
  try {
    const hashes = await check(world, save);
    const result = { ok: true, tick: world.tickCount, hash: formatHash(world.computeStateHash()), hashes };
    printResult(flags.json, result, () => {
      const checked = hashes === 1 ? '1 hash matches' : `${formatNumber(hashes)} hashes match`;
      return `ok: ${checked}; tick ${formatNumber(result.tick)} has the state hash ${result.hash}`;
    });
  } catch (error) {
    const message = describeFailure(error).replace(/^(replayAsync|restoreCheckpoint): /, '');
    const { tickCount, hash } = save.info;
    const failure = {
      ok: false,
      tick: tickCount,
      hash: hash === undefined ? null : formatHash(hash),
      code: isOrreryError(error) ? error.code : undefined,
      error: message,
    };
    if (flags.json) printResult(true, failure, () => message);
    throw new InputError(`${path}: ${message}`);
  } finally {
    world.dispose();
  }
}

export function addVerifyCommand(program: Command): void {
  const command = program
    .command('verify')
    .description('run a replay and check every hash, or check that a save opens')
    .argument('<file>');
  addCommonFlags(command).action(verify);
}
