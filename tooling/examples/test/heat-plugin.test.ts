import { readFileSync } from 'node:fs';
import { Stack } from '@orrery/runtime';
import { readScene, standardPlugins, startScene } from '@orrery/scenes';
import { encodeSave } from '@orrery/serialization';
import { Workbench } from '@orrery/workbench';
import { expect, it, onTestFinished } from 'vitest';
import { HeatPlate } from '../src/heat-plate/plate.js';
import { heatPlugin } from '../src/heat-plate/plugin.js';

const sceneFile = readFileSync(new URL('../src/heat-plate/plate.scene.json', import.meta.url));

function open(plugins = [heatPlugin]) {
  const workbench = new Workbench({ plugins });
  onTestFinished(() => workbench.dispose());
  return (op, args) => workbench.run({ op, ...args });
}

it('opens from a scene file, whose edits keep the heat that they add', () => {
  const stack = startScene(readScene(sceneFile, { plugins: [heatPlugin] }));
  for (let tick = 0; tick < 50; tick++) stack.tick();
  const extra = stack.engines[0].simulation
    .readTemperatures()
    .reduce((sum, kelvins) => sum + kelvins - 293, 0);
  expect(extra).toBeCloseTo(64 * 600, 6);
  expect(() => readScene(sceneFile)).toThrow('members[0].kind cannot be "heat-plate"');
});

it('is edited, probed, drawn and rewound in a workbench', async () => {
  const run = open();
  await run('openScene', { scene: 'hot-plate' });
  await run('addProbe', { name: 'corner', quantity: 'plateTemperature', position: { x: 47, y: 0 } });
  await run('tick', { count: 2 });
  const { revision } = await run('readFrame');
  expect((await run('readFrame', { since: revision })).grids[0].chunks).toEqual([]);

  await run('heatPlate', { x: 47, y: 0, width: 1, height: 1, temperature: 393 });
  await run('tick');
  // A corner loses a fifth of its excess to each of its two neighbours.
  expect((await run('readProbes')).probes[0]).toMatchObject({ unit: 'K', value: expect.closeTo(353) });
  expect((await run('readFrame', { since: revision })).grids[0].chunks[0].kelvins[47]).toBeCloseTo(353);

  await run('seekTick', { tick: 1 });
  expect((await run('readProbes')).probes[0].value).toBe(293);
});

it('stands beside the standard engines, and its saves open without a scene', async () => {
  const run = open([...standardPlugins, heatPlugin]);
  await run('createProject', {
    scene: { members: [{ kind: 'physics' }, { kind: 'heat-plate', width: 2, height: 2 }] },
  });
  expect((await run('observe')).members).toMatchObject({
    physics: { kind: 'physics' },
    plate: { hottest: 293 },
  });

  const plate = new HeatPlate({ width: 3, height: 5 });
  plate.setTemperature({ x: 1, y: 1, width: 1, height: 1, temperature: 500 });
  const bytes = encodeSave(
    new Stack({ members: [{ name: 'stove', simulation: plate }] }).captureCheckpoint(),
  );
  await run('openFile', { name: 'stove.orrery', bytes });
  expect((await run('observe')).members).toEqual({ stove: { kind: 'heat-plate', hottest: 500 } });
  await expect(open(standardPlugins)('openFile', { name: 'a.orrery', bytes })).rejects.toMatchObject({
    code: 'needs-game',
  });
});
