import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FireField, FireFixture } from '@orrery/fire-core';
import { decode } from 'fast-png';
import { expect, it } from 'vitest';
import { createProject } from './orrery.js';

const noGpu = { ORRERY_VULKAN_DRIVER: 'missing.json' };

/** Some drivers print warnings of their own, so stderr is not compared. */
function runFire(project, args) {
  const { status, stdout, stderr } = project.orrery(`run ${args} --json`);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

it('runs a fire scene on the driver that it finds, and draws it', () => {
  const project = createProject();
  const { fire } = runFire(project, 'water-barrier --png end.png');
  expect(fire).toMatchObject({
    burning: 0,
    burnt: 12 * 13,
    idle: true,
    adapter: expect.stringMatching(/\w/),
  });
  const { width, data } = decode(readFileSync(join(project.folder, 'end.png')));
  const pixelAt = (column) => [...data.subarray(3 * (100 * width + 24 + 32 * column + 16)).subarray(0, 3)];
  expect([11, 12, 13].map(pixelAt)).toEqual([
    [52, 46, 46],
    [66, 135, 220],
    [156, 196, 100],
  ]);
});

it('takes a seed and a size, and gives one hash with and without the frontier', () => {
  const project = createProject();
  const [first, full, other] = ['--seed 1', '--seed 1 --no-sleep', '--seed 2'].map((flags) =>
    runFire(project, `sparse-forest --ticks 20 --size 12x8x2 ${flags}`),
  );
  expect(first.fire.size).toEqual([12, 8, 2]);
  expect(first.fire.burning).toBeGreaterThan(8);
  expect([full.hash === first.hash, other.hash === first.hash]).toEqual([true, false]);
});

it("lets a game's systems act on the scene's fire", () => {
  const game = `
    import { defineGame, defineSystem } from '@orrery/runtime';
    import { fireMember } from '@orrery/scenes';
    const rain = defineSystem({ key: 'rain', version: 1, state: {}, tick(_, { get }) {
      get(fireMember).registerChange({ cell: { x: 3, y: 4, z: 0 }, water: 3 });
    } });
    export default defineGame({ id: 'rain', version: 1, create: () => ({ members: [rain] }) });`;
  const { fire } = runFire(createProject({ 'rain.mjs': game }), 'line-of-fuel --game rain.mjs');
  expect([fire.burning, fire.burnt]).toEqual([0, 3]);
});

it('previews a layer without a GPU', () => {
  const { orrery, json } = createProject();
  const { status, stdout } = orrery('preview water-barrier --size 9x3x2 --layer 0', noGpu);
  expect([status, ...stdout.split('\n').slice(1)]).toEqual([
    0,
    ',,,,~,,,,',
    ',,*,~,,,,',
    ',,,,~,,,,',
    '* fire  ~ water  , grass',
    '',
  ]);
  expect(json('preview vertical-fuel-column --size 3x3x4 --layer 2')).toMatchObject({
    rows: ['...', '.T.', '...'],
    legend: { T: 'tree' },
  });
  expect(json('preview vertical-fuel-column --size 3x3x4').rows).toEqual(['###', '#*#', '###']);
});

it('exports a fixture of the whole grid', () => {
  const { folder, json } = createProject();
  const { hash } = json(['preview', 'building-cluster', '--seed', '5', '--export', 'by över.json']);
  const field = FireFixture.parse(readFileSync(join(folder, 'by över.json'), 'utf8'));
  expect(FireFixture.hash(field)).toBe(hash);
  expect(FireField.getCell(field, { x: 9, y: 2, z: 2 })).toMatchObject({
    materialClass: 'building',
    targetId: 2,
  });
});

it.each([
  [1, 'run single-ignition', /fire needs WebGPU.*missing.json.*apt install chromium/],
  [1, 'run single-ignition --open-doors', /--open-doors does not apply/],
  [1, 'run docking --size 4x4x4', /--size does not apply/],
  [1, 'preview docking', /no fire scene named "docking". They are single-ignition/],
  [1, 'preview single-ignition --layer 4', /layers 0 to 3/],
  [1, 'preview wildfire --size 2000x2000x9', /the limit is 8388608/],
  [1, 'preview line-of-fuel --export nowhere/a.json', /cannot write/],
  [2, 'preview line-of-fuel --size big', /WxHxD/],
])('exits %i with one line for "%s"', (code, args, message) => {
  const { status, stdout, stderr } = createProject().orrery(args, noGpu);
  expect([status, stdout, stderr.trimEnd().split('\n')]).toEqual([
    code,
    '',
    [expect.stringMatching(message)],
  ]);
});
