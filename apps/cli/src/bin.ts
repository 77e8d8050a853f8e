#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import { addDiffCommand } from './commands/diff.js';
import { addHeadlessCommand } from './commands/headless.js';
import { addInspectCommand } from './commands/inspect.js';
import { addPreviewCommand } from './commands/preview.js';
import { addRelayCommand } from './commands/relay.js';
import { addRunCommand } from './commands/run.js';
import { addScenesCommand } from './commands/scenes.js';
import { addVerifyCommand } from './commands/verify.js';
import { addViewCommand } from './commands/view.js';
import { describeFailure } from './failure.js';
import { plain } from './output.js';

const { version } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
const program = new Command('orrery')
  .description('Runs simulated worlds that give the same bits on every machine.')
  .version(version)
  .exitOverride();
addRunCommand(program);
addScenesCommand(program);
addInspectCommand(program);
addVerifyCommand(program);
addDiffCommand(program);
addHeadlessCommand(program);
addPreviewCommand(program);
addRelayCommand(program);
addViewCommand(program);

// A reader such as `head` may leave early.
process.stdout.on('error', () => process.exit());

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    console.error(
      `error: ${process.env.ORRERY_DEBUG ? describeFailure(error) : plain(describeFailure(error))}`,
    );
    process.exitCode = 1;
  }
}
