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

// The first release wrote it at tick 6. Its couplings have cells of 2 m on voxels of 1 m³. At tick 9 its scene heats a
// wall, makes a hot wall at 1,1, and makes 3,1 room 7 with a temperature for no gas.
it('runs a save whose scene file is now refused, also after saving it again', async () => {
  let bytes = readFileSync(new URL('fixtures/refused-edits.checkpoint.orrery', import.meta.url));
  const workbench = new Workbench();
  for (let round = 0; round < 2; round++) {
    await workbench.run({ op: 'openFile', name: 'old.orrery', bytes });
    ({ bytes } = await workbench.run({ op: 'saveCheckpoint' }));
    await workbench.run({ op: 'tick', count: 6 });
    const { voxels } = await workbench.run({ op: 'sampleVoxels', min: { x: 1, y: 1 }, max: { x: 3, y: 1 } });
    expect(voxels.map(({ classification }) => classification)).toEqual(['solid', 'open', 7]);
  }
  await workbench.dispose();
});
