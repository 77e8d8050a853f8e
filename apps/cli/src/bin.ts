#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import { plain } from './output.js';

const commands: Readonly<Record<string, () => Promise<(program: Command) => void>>> = {
  run: async () => (await import('./commands/run.js')).addRunCommand,
  scenes: async () => (await import('./commands/scenes.js')).addScenesCommand,
  inspect: async () => (await import('./commands/inspect.js')).addInspectCommand,
  verify: async () => (await import('./commands/verify.js')).addVerifyCommand,
  diff: async () => (await import('./commands/diff.js')).addDiffCommand,
  headless: async () => (await import('./commands/headless.js')).addHeadlessCommand,
  preview: async () => (await import('./commands/preview.js')).addPreviewCommand,
  relay: async () => (await import('./commands/relay.js')).addRelayCommand,
  view: async () => (await import('./commands/view.js')).addViewCommand,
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
for (const name of commandsFor(process.argv[2])) (await commands[name]!())(program);

// A reader such as `head` may leave early.
process.stdout.on('error', () => process.exit());

try {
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
