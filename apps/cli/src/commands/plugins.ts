import { writeFile } from 'node:fs/promises';
import type { Figure } from '@orrery/toolkit';
import { drawFigure } from '@orrery/workbench/internal';
import type { Command } from 'commander';
import { fileError } from '../failure.js';
import { addCommonFlags, addOptions, type CommonFlags } from '../flags.js';
import { loadMeans } from '../load.js';
import { printResult } from '../output.js';
import { describeTerminal } from '../terminal.js';

async function writeOutput(path: string, contents: string | Figure): Promise<void> {
  await writeFile(path, typeof contents === 'string' ? contents : drawFigure(contents)).catch((error) => {
    throw fileError('write', path, error);
  });
}

/** The subcommands that plug-ins bring. */
export async function addPluginCommands(program: Command): Promise<void> {
  const { tools, scenes } = await loadMeans();
  for (const [name, { description, argument, options, run }] of Object.entries(tools.commands)) {
    const command = program
      .command(name)
      .description(description)
      .argument(...argument);
    const readOptions = addOptions(command, options);
    addCommonFlags(command).action((given: string, flags: CommonFlags) =>
      run(given, readOptions(), {
        scenes,
        terminal: describeTerminal(process.stdout),
        writeFile: writeOutput,
        print: (json, text) => printResult(flags.json, json, text),
      }),
    );
  }
}
