import { describeLevel, type LevelDescription } from '@orrery/levels';
import type { Command } from 'commander';
import { addCommonFlags, type CommonFlags } from '../flags.js';
import { loadGame, loadLevel } from '../load.js';
import { formatNumber, formatTable, printResult } from '../output.js';
import { describeSave } from '../saves/describe.js';
import { isSaveFile, loadSave } from '../saves/files.js';

const FORMAT_NAMES = { 'deck-plan': 'deck plan', tiled: 'Tiled', vox: 'MagicaVoxel' };

function rowsOf(level: LevelDescription): (readonly [string, string])[] {
  if (level.format === 'deck-plan')
    return (['floor', 'wall', 'door'] as const).map((tile) => [tile, formatNumber(level[tile])]);
  if (level.format === 'tiled') {
    return level.layers.map(({ name, tiles, visible }) => [
      `layer ${JSON.stringify(name)}`,
      `${formatNumber(tiles)} tiles${visible ? '' : ', hidden'}`,
    ]);
  }
  return [
    ['instances', `${formatNumber(level.instances)}, with ${formatNumber(level.instancedVoxels)} voxels`],
    ['frames', formatNumber(level.frames)],
    ...level.models.map(
      ({ size, voxels }, index) =>
        [`model ${index}`, `${size.join(' x ')}, ${formatNumber(voxels)} voxels`] as const,
    ),
  ];
}

async function inspect(path: string, flags: CommonFlags): Promise<void> {
  await loadGame(flags.game);
  if (await isSaveFile(path)) return describeSave(await loadSave(path), flags.json);
  const level = describeLevel(await loadLevel(path));
  printResult(flags.json, level, () =>
    formatTable([['format', FORMAT_NAMES[level.format]], ['size', level.size.join(' x ')], ...rowsOf(level)]),
  );
}

export function addInspectCommand(program: Command): void {
  addCommonFlags(
    program.command('inspect').description('describe a level, save or replay file').argument('<file>'),
  ).action(inspect);
}
