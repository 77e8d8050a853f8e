import { scenesWith } from '@orrery/workbench/internal';
import type { Command } from 'commander';
import { addCommonFlags, type CommonFlags } from '../flags.js';
import { loadGame } from '../load.js';
import { formatTable, printResult } from '../output.js';

export function addScenesCommand(program: Command): void {
  addCommonFlags(program.command('scenes').description('list the built-in scenes')).action(
    async (flags: CommonFlags) => {
      const game = await loadGame(flags.game);
      const scenes = scenesWith(game).map(({ name, description, ticks }) => ({
        name,
        description,
        ticks,
      }));
      printResult(flags.json, { scenes }, () =>
        formatTable(scenes.map(({ name, description }) => [name, description])),
      );
    },
  );
}
