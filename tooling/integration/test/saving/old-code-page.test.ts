import { readFileSync } from 'node:fs';
import { Workbench } from '@orrery/workbench';
import { expect, it } from 'vitest';

// The first release wrote it, from a scene file and a map in Windows-1252. The scene maps the layer "Wände" to wall.
it('opens a save that carries files in an encoding that is now refused', async () => {
  const bytes = readFileSync(new URL('fixtures/windows-1252.replay.orrery', import.meta.url));
  const workbench = new Workbench();
  await workbench.run({ op: 'openFile', name: 'old.orrery', bytes });
  expect(await workbench.run({ op: 'observe' })).toMatchObject({
    tick: 2,
    members: { atmos: { moles: expect.closeTo(101_325 / (8.3145 * 293.15), 2) } },
  });
  await workbench.dispose();
});
