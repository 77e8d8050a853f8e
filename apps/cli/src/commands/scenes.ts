import type { Command } from 'commander';
import { addCommonFlags, type CommonFlags } from '../flags.js';
import { loadMeans } from '../load.js';
import { formatTable, printResult } from '../output.js';

export function addScenesCommand(program: Command): void {
  addCommonFlags(program.command('scenes').description('list the built-in scenes')).action(
    async (flags: CommonFlags) => {
      const scenes = (await loadMeans()).scenes.map(({ name, description, ticks }) => ({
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
