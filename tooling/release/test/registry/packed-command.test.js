import { ensureChromium } from '@orrery/chromium';
import { root } from '@orrery/launcher/workspace';
import { afterAll, beforeAll, describe, expect, inject, it } from 'vitest';
import { quote } from '../../src/shell.js';
import { expectBreachToRun, expectFireToRun, expectViewerToOpen } from '../command.js';
import { npmVersions } from '../npm-versions.js';
import { createProject } from '../project.js';

describe.each(npmVersions)('from the packed @orrery/cli, installed globally with $npm', ({ adapt }) => {
  const project = createProject(afterAll, adapt(inject('release').copy.env));
  const orrery = 'global/bin/orrery';

  beforeAll(async () => {
    await project.run('npm pack @orrery/cli@next && npm install --global --prefix=global ./orrery-cli-*.tgz');
    await ensureChromium();
  });

  it('orrery runs station-breach', () => expectBreachToRun(project, orrery));
  it('orrery runs fire', () => expectFireToRun(project, orrery));
  it('orrery view opens', () => expectViewerToOpen(project, orrery));
});

describe.each(npmVersions)(
  'from the tarballs of "npm run pack", with $npm and no optional packages',
  ({ adapt }) => {
    const project = createProject(afterAll, adapt(inject('release').copy.env));
    const orrery = 'npx --no orrery';

    beforeAll(() =>
      project.run(
        `npm --prefix=${quote(root)} run pack -- packed && npm install --omit=optional ./packed/*.tgz`,
      ),
    );

    it('orrery runs station-breach', () => expectBreachToRun(project, orrery));
    it('fire says what to install', () =>
      expect(expectFireToRun(project, orrery)).rejects.toThrow(/ended with 1 .*npm install webgpu/s));
  },
);
