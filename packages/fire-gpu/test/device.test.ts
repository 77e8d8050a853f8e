import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expectError } from '@orrery/vitest';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createDeviceProvider, FireSimulation, probeFire } from '../src/index.js';
import { softwareDrivers } from '../src/node/drivers.js';
import { requestNodeDevice } from '../src/node.js';
import { at, createFire, device, fill, newDevice, run } from './support.js';

const size = at(6, 6, 2);
const woods = [...fill(size, at(0), at(6, 6, 1), { material: 'tree' }), { cell: 8, heat: 15 }];

/** A real device that misreports one of its properties. */
async function deviceWith(name, value) {
  return Object.defineProperty(await newDevice(), name, { value });
}

/** A real device whose compiler alters the shader, as a faulty driver would. */
async function miscompiling(from, to) {
  const faulty = await newDevice();
  const create = faulty.createShaderModule.bind(faulty);
  faulty.createShaderModule = ({ code }) => create({ code: code.replace(from, to) });
  return faulty;
}

describe('the probe', () => {
  it('finds a working GPU compatible, and a software adapter degraded', async () => {
    const gpu = await deviceWith('adapterInfo', { description: 'Card 9', isFallbackAdapter: false });
    expect(await probeFire({ device: gpu })).toEqual({
      status: 'compatible',
      reasons: [],
      adapter: { name: 'Card 9', isSoftware: false },
    });
    const software = await deviceWith('adapterInfo', { vendor: 'google', architecture: 'swiftshader' });
    expect(await probeFire({ device: software })).toMatchObject({
      status: 'degraded',
      reasons: [{ feature: 'hardware' }],
    });
  });

  it.each(['llvmpipe (LLVM 15.0.6, 256 bits)', 'Microsoft Basic Render Driver', 'SwiftShader driver'])(
    'knows %s for software by its description alone',
    async (description) => {
      const software = await deviceWith('adapterInfo', { vendor: '', description });
      expect((await probeFire({ device: software, size: at(1, 1, 1) })).adapter.isSoftware).toBe(true);
    },
  );

  it("tells the host's optional features from its required ones, and blocks start-up on a failure", async () => {
    const sparks = { feature: 'sparks', isAvailable: async () => false };
    const terrain = {
      feature: 'terrain',
      required: true,
      isAvailable: () => Promise.reject(new Error('no map')),
    };
    const degraded = await probeFire({ device, checks: [sparks] });
    expect(degraded.status).toBe('degraded');
    expect((await run(createFire(size, woods, { probe: degraded }))).burningCount).toBe(1);
    const failed = await probeFire({ device, checks: [sparks, terrain] });
    expect(failed.status).toBe('failed');
    expectError(() => createFire(size, [], { probe: failed }), 'probe-failed', 'terrain: Error: no map');
  });

  it('refuses a report that was not awaited, which would hide a failure', async () => {
    expectError(
      () => createFire(size, [], { probe: probeFire({ device: null }) }),
      'invalid-argument',
      'await',
    );
    await expect(probeFire({ device, checks: {} })).rejects.toThrow('checks must be an array');
  });

  it('fails without a device or with too small a one, and so does start-up', async () => {
    expect(await probeFire({ device: undefined })).toMatchObject({
      status: 'failed',
      reasons: [{ feature: 'device' }],
      adapter: undefined,
    });
    expectError(() => new FireSimulation({ size }), 'probe-failed', 'no CPU fallback');
    const small = await deviceWith('limits', { maxStorageBufferBindingSize: 1024 });
    expect((await probeFire({ device: small })).reasons[0]).toMatchObject({
      feature: 'limits',
      status: 'failed',
    });
    expectError(
      () => new FireSimulation({ device: small, size }),
      'probe-failed',
      'is 1024, and this grid needs 1152',
    );
  });

  it('catches a driver that gets a rule wrong, or cannot compile it', async () => {
    const wrong = await probeFire({
      device: await miscompiling('u.burnHeat + flammability', 'u.burnHeat - 3'),
    });
    expect(wrong.reasons[0]).toMatchObject({
      feature: 'shader',
      status: 'failed',
      message: expect.stringContaining('wrongly'),
    });
    const broken = await miscompiling('fn combust', 'fn');
    expect((await probeFire({ device: broken })).status).toBe('failed');
    const fire = createFire(size, woods, { device: broken });
    await expect(fire.whenReady()).rejects.toMatchObject({ code: 'gpu-error' });
    expectError(() => fire.tick(), 'gpu-error');
  });
});

it.each(['in mid-step', 'between steps'])(
  'says so when the device is lost %s, and goes on with a new one',
  async (moment) => {
    const doomed = await newDevice();
    const fire = await run(createFire(size, woods, { device: doomed }), 8);
    if (moment === 'between steps') await fire.whenReady();
    doomed.destroy();
    if (moment === 'between steps') await doomed.lost;
    await expect(fire.whenReady()).rejects.toMatchObject({ code: 'device-lost' });
    expectError(() => fire.tick(), 'device-lost', 'replaceDevice');
    expect((await probeFire({ device: doomed })).reasons[0]).toMatchObject({
      feature: 'device',
      status: 'failed',
    });

    const expected = (await run(createFire(size, woods), 20)).computeStateHash();
    const successor = new FireSimulation({ device, size });
    successor.restoreCheckpoint(fire.captureCheckpoint());
    expect((await run(successor, 12)).computeStateHash()).toBe(expected);
    fire.replaceDevice(device);
    expect((await run(fire, 12)).computeStateHash()).toBe(expected);
  },
);

describe('a device provider', () => {
  it('gives one probed device, and carries its fires over each loss with their queued changes', async () => {
    const opened = [];
    const provide = createDeviceProvider({ requestDevice: newDevice, onDevice: (next) => opened.push(next) });
    expect(await Promise.all([provide(), provide()])).toEqual([opened[0], opened[0]]);
    const [awaited, polled] = [0, 1].map(() => createFire(size, woods, { device: opened[0] }));
    const steady = createFire(size, woods);
    for (const fire of [awaited, polled, steady]) (await run(fire, 6)).registerChange({ cell: 30, heat: 15 });
    opened[0].destroy();
    await run(awaited, 6);
    while (polled.tickCount < 12) {
      if (polled.isReady) polled.tick();
      await new Promise((resolve) => setTimeout(resolve, 1));
    }
    await run(steady, 6);
    expect(opened).toHaveLength(2);
    for (const fire of [awaited, polled]) expect(fire.computeStateHash()).toBe(steady.computeStateHash());
  });

  it('refuses a driver that fails the probe, keeps the state, and tries again when asked', async () => {
    const requests = [
      newDevice,
      () => miscompiling('u.burnHeat + flammability', 'u.burnHeat - 3'),
      newDevice,
    ];
    const provide = createDeviceProvider({ requestDevice: () => requests.shift()() });
    const doomed = await provide();
    const fire = await run(createFire(size, woods, { device: doomed }), 5);
    doomed.destroy();
    await doomed.lost;
    await expect(fire.whenReady()).rejects.toMatchObject({ code: 'probe-failed' });
    const expected = await run(createFire(size, woods), 10);
    expect((await run(fire, 5)).computeStateHash()).toBe(expected.computeStateHash());
  });
});

describe('in Node', () => {
  it('finds a device unaided, and leaves the environment as it was', async () => {
    const before = { ...process.env };
    expect((await probeFire({ device: await requestNodeDevice() })).status).not.toBe('failed');
    expect({ ...process.env }).toEqual(before);
  });

  it('says how to get a driver when the named one is missing', async () => {
    await expect(requestNodeDevice({ driver: 'no such driver.json' })).rejects.toMatchObject({
      code: 'no-gpu',
      message: expect.stringMatching(/no such driver.json.*apt install chromium/),
    });
  });

  it("looks for lavapipe first, then in browsers and Playwright's downloads", () => {
    const root = mkdtempSync(join(tmpdir(), 'orrery-drivers-'));
    onTestFinished(() => rmSync(root, { recursive: true }));
    const files = [
      'conda/share/vulkan/icd.d/lvp_icd.x86_64.json',
      'bin/vk_swiftshader_icd.json',
      'downloads/chromium-1/chrome-linux/vk_swiftshader_icd.json',
    ];
    for (const file of [...files, 'bin/chromium']) {
      mkdirSync(join(root, file, '..'), { recursive: true });
      writeFileSync(join(root, file), '');
    }
    const env = {
      CONDA_PREFIX: join(root, 'conda'),
      PATH: join(root, 'bin'),
      PLAYWRIGHT_BROWSERS_PATH: join(root, 'downloads'),
    };
    expect(softwareDrivers(env).filter((path) => path.includes('orrery-drivers-'))).toEqual(
      files.map((file) => expect.stringContaining(join(file))),
    );
  });
});
