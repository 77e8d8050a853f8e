import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ensureChromium } from '@orrery/chromium';
import { readJson, root } from '@orrery/launcher/workspace';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { copyRepository } from '../../src/copy.js';
import { quote, strangersEnv } from '../../src/shell.js';
import { expectBreachToRun, expectFireToRun, expectViewerToOpen } from '../command.js';
import { npmVersions } from '../npm-versions.js';
import { createProject } from '../project.js';

const orrery = 'npx --no orrery';

it('the root manifest holds nothing that only pnpm can read', () => {
  expect(JSON.stringify(readJson(join(root, 'package.json')))).not.toMatch(/"(workspace|catalog):/);
});

describe.each(npmVersions)('from git, with $npm', ({ adapt }) => {
  // With the user's own npm settings: this way of installing needs no published package.
  const project = createProject(afterAll, adapt(strangersEnv()));

  beforeAll(async () => {
    const repository = join(project.cwd, 'repository');
    await copyRepository(repository);
    await project.run(
      `npm install --allow-git=root ${quote(`git+${pathToFileURL(repository)}`)} && rm -r repository`,
    );
    await ensureChromium();
  });

  it('orrery runs station-breach', () => expectBreachToRun(project, orrery));
  it('orrery runs fire', () => expectFireToRun(project, orrery));
  it('orrery view opens', () => expectViewerToOpen(project, orrery));
});
