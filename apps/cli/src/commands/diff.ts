import { type Divergence, diffCheckpoints, diffRecordings, replayAsync } from '@orrery/runtime';
import type { Save } from '@orrery/serialization';
import { plain } from '@orrery/toolkit';
import type { OwnWorld } from '@orrery/workbench/internal';
import type { Command } from 'commander';
import { InputError } from '../failure.js';
import { addCommonFlags, type CommonFlags } from '../flags.js';
import { loadMeans } from '../load.js';
import { formatTable, printResult } from '../output.js';
import { toJsonValue } from '../saves/describe.js';
import { loadSave } from '../saves/files.js';
import { worldFor } from '../saves/rebuild.js';

type File = Save & { readonly path: string };

async function findDivergence(
  left: File,
  right: File,
  rebuild: (file: File) => Promise<OwnWorld>,
): Promise<Divergence | undefined> {
  if (left.recording && right.recording)
    return diffRecordings(left.recording, right.recording, () => rebuild(left));
  // A checkpoint is compared with a replay's state at the same tick, after that tick's commands.
  const { tickCount } = (left.recording ? right : left).checkpoint;
  const stateOf = async (file: File) => {
    const { recording } = file;
    if (!recording) return file.checkpoint;
    if (tickCount < recording.start.tickCount || tickCount > recording.endTickCount) {
      const span = `${recording.start.tickCount} to ${recording.endTickCount}`;
      throw new InputError(`the checkpoint is of tick ${tickCount}, but ${file.path} holds ticks ${span}.`);
    }
    const world = await rebuild(file);
    await replayAsync(world, recording, { to: { tickCount } });
    return world.captureCheckpoint();
  };
  const differences = diffCheckpoints(await stateOf(left), await stateOf(right));
  return differences.length > 0 ? { tickCount, comparedTickCount: tickCount, differences } : undefined;
}

function describe({ tickCount, comparedTickCount, differences }: Divergence): string {
  const showValue = (value: unknown): string =>
    value === undefined ? 'absent' : JSON.stringify(toJsonValue(value));
  const first = `first difference at tick ${tickCount}`;
  if (differences.length === 0)
    return `${first}; only hashes were kept from there on, so no field can be named`;
  const rows = differences.map(
    ({ member, field, left, right }) =>
      [plain(`${member} ${field}`.trim()), plain(`${showValue(left)}  ${showValue(right)}`)] as const,
  );
  const later =
    comparedTickCount === tickCount ? '' : `; at tick ${comparedTickCount}, the next that both kept whole`;
  return `${first}${later}:\n${formatTable(rows)}`;
}

async function diff(leftPath: string, rightPath: string, flags: CommonFlags): Promise<void> {
  const means = await loadMeans();
  const load = async (path: string): Promise<File> => ({ ...(await loadSave(path)), path });
  let world: OwnWorld | undefined;
  const rebuild = async (file: File): Promise<OwnWorld> => {
    ({ world } = await worldFor(file.path, file, means));
    return world;
  };
  const divergence = await findDivergence(await load(leftPath), await load(rightPath), rebuild).finally(() =>
    world?.dispose(),
  );
  if (!divergence) return printResult(flags.json, { same: true }, () => 'no difference');
  const differences = toJsonValue(divergence.differences) as object[];
  const { tickCount: tick, comparedTickCount: comparedTick } = divergence;
  printResult(flags.json, { same: false, tick, comparedTick, ...differences[0], differences }, () =>
    describe(divergence),
  );
}

export function addDiffCommand(program: Command): void {
  const command = program
    .command('diff')
    .description('find the first tick, member and field in which two replays or saves differ')
    .argument('<a>')
    .argument('<b>');
  addCommonFlags(command).action(diff);
}
