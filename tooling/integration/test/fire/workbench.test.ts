import { requestNodeDevice } from '@orrery/fire-gpu/node';
import { Workbench } from '@orrery/workbench';
import { expect, it } from 'vitest';
import { device } from './device.js';

it('builds, lights, douses and reads a fire through the workbench', async () => {
  const workbench = new Workbench({ requestDevice: async () => device });
  const run = (op, args) => workbench.run({ op, ...args });
  const materials = { straw: { materialClass: 'vegetation', fuel: 15, flammability: 3 } };
  const everywhere = { min: { x: -5, y: -5 }, max: { x: 50, y: 50 } };
  const setup = [{ op: 'editFire', ...everywhere, change: { material: 'straw' } }];
  await run('createProject', {
    scene: { members: [{ kind: 'fire', size: { x: 9, y: 9, z: 2 }, materials }], setup },
  });
  await run('addProbe', { name: 'flames', quantity: 'burning' });
  await run('updateFire', { wind: { x: 3, y: 0 } });
  await run('ignite', { min: { x: 4, y: 4 } });
  await run('tick', { count: 20 });
  expect(await run('douse', everywhere)).toEqual({ cellCount: 81 });
  await run('tick', { count: 3 });

  const { values } = (await run('readProbes')).probes[0];
  expect([values[0], values[20] > 1, values[23]]).toEqual([0, true, 0]);
  const { cells } = await run('sampleFire', {
    positions: [
      { x: 4, y: 4 },
      { x: 9, y: 0 },
    ],
  });
  expect([cells[0].fuel < 15, cells[1], (await run('getFire')).wind]).toEqual([true, null, { x: 3, y: 0 }]);
  const { bytes } = await run('exportField', { field: 'fuel', format: 'json' });
  expect(JSON.parse(Buffer.from(bytes)).values[4 + 9 * 4]).toBe(cells[0].fuel);
  expect((await run('verifyDeterminism', { ticks: 2 })).isDeterministic).toBe(true);
  await workbench.dispose();
});

it('keeps a fire and its history when the device is lost', async () => {
  const devices = [];
  const requestDevice = async () => devices[devices.push(await requestNodeDevice()) - 1];
  const readings = [];
  for (const isLost of [false, true]) {
    const workbench = new Workbench({ requestDevice });
    const run = (op, args) => workbench.run({ op, ...args });
    await run('openScene', { scene: 'single-ignition' });
    await run('tick', { count: 6 });
    if (isLost) devices.at(-1).destroy();
    await run('tick', { count: 6 });
    if (isLost) devices.at(-1).destroy();
    await run('seekTick', { tick: 9 });
    readings.push(await run('getFire'));
    await workbench.dispose();
  }
  expect(devices).toHaveLength(4);
  expect(readings[1]).toEqual(readings[0]);
});

it('refuses a device that fails the probe', async () => {
  const workbench = new Workbench({ requestDevice: async () => Object.create(null) });
  await expect(workbench.run({ op: 'openScene', scene: 'single-ignition' })).rejects.toMatchObject({
    code: 'probe-failed',
    message: expect.stringContaining('not a GPUDevice'),
  });
});
