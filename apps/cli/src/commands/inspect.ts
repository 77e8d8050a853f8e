import { deckTiles } from '@orrery/levels';
import type { Command } from 'commander';
import { addCommonFlags, type CommonFlags } from '../flags.js';
import { loadGame, loadLevel } from '../load.js';
import { formatNumber, formatTable, printResult } from '../output.js';
import { describeSave } from '../saves/describe.js';
import { isSaveFile, loadSave } from '../saves/files.js';

async function inspect(path: string, flags: CommonFlags): Promise<void> {
  await loadGame(flags.game);
  if (await isSaveFile(path)) return describeSave(await loadSave(path), flags.json);
  const { size, tiles } = await loadLevel(path);
  const count = (tile: number): number => tiles.reduce((sum, value) => sum + Number(value === tile), 0);
  const counts = { floor: count(deckTiles.floor), wall: count(deckTiles.wall), door: count(deckTiles.door) };
  printResult(flags.json, { format: 'deck-plan', size: [size.x, size.y, size.z], ...counts }, () =>
    formatTable([
      ['format', 'deck plan'],
      ['size', `${size.x} x ${size.y} x ${size.z}`],
      ...Object.entries(counts).map(([tile, tally]) => [tile, formatNumber(tally)] as const),
    ]),
  );
}

export function addInspectCommand(program: Command): void {
  addCommonFlags(
    program.command('inspect').description('describe a level, save or replay file').argument('<file>'),
  ).action(inspect);
}
