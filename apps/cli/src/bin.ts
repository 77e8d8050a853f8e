#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { plain } from '@orrery/toolkit';
import { Command, CommanderError } from 'commander';

const commands: Readonly<Record<string, () => Promise<(program: Command) => unknown>>> = {
  create: async () => (await import('./commands/create.js')).addCreateCommand,
  run: async () => (await import('./commands/run.js')).addRunCommand,
  scenes: async () => (await import('./commands/scenes.js')).addScenesCommand,
  inspect: async () => (await import('./commands/inspect.js')).addInspectCommand,
  verify: async () => (await import('./commands/verify.js')).addVerifyCommand,
  diff: async () => (await import('./commands/diff.js')).addDiffCommand,
  headless: async () => (await import('./commands/headless.js')).addHeadlessCommand,
  relay: async () => (await import('./commands/relay.js')).addRelayCommand,
  serve: async () => (await import('./commands/serve.js')).addServeCommand,
  view: async () => (await import('./commands/view.js')).addViewCommand,
  // Not a command's name, so only a word that is none of the above loads it.
  '*': async () => (await import('./commands/plugins.js')).addPluginCommands,
};

/** Loading takes longer than most commands do, so only help and mistakes load them all. */
function commandsFor(word: string = ''): string[] {
  if (Object.hasOwn(commands, word)) return [word];
  return word === '--version' || word === '-V' ? [] : Object.keys(commands);
}

const { version } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
const program = new Command('orrery')
  .description('Runs simulated worlds that give the same bits on every machine.')
  .version(version)
  .exitOverride();

// A reader such as `head` may leave early.
process.stdout.on('error', () => process.exit());

try {
  for (const name of commandsFor(process.argv[2])) await (await commands[name]!())(program);
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    const { describeFailure } = await import('./failure.js');
    console.error(
      `error: ${process.env.ORRERY_DEBUG ? describeFailure(error) : plain(describeFailure(error))}`,
    );
    process.exitCode = 1;
  }
}
