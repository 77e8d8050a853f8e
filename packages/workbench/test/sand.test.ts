import { startRecording } from '@orrery/runtime';
import { SandWorld } from '@orrery/sand';
import { encodeSave } from '@orrery/serialization';
import { decode } from 'fast-png';
import { expect, it } from 'vitest';
import { createBench } from './bench.js';

const bounds = { x: 0, y: 0, width: 40, height: 30 };

async function createBox(member = {}) {
  const bench = createBench();
  await bench.run('createProject', { scene: { members: [{ kind: 'sand', bounds, ...member }] } });
  const count = async (args = {}) => (await bench.run('countSand', args)).counts;
  return { ...bench, count };
}

it('paints, copies and blasts, on the timeline', async () => {
  const { run, count, hash } = await createBox();
  expect(await run('fillSandRect', { x: 0, y: 28, width: 50, height: 2, material: 'stone' })).toEqual({
    cellCount: 80,
  });
  await run('drawSandLine', { from: { x: 20, y: 20 }, to: { x: 20, y: 27 }, material: 'wood' });
  await run('fillSandCircle', { x: 5, y: 5, radius: 0, material: 'sand' });
  await run('floodSand', { x: 0, y: 0, material: 'brick', layer: 'background' });
  const { blueprint } = await run('copySand', { rect: { x: 20, y: 20, width: 1, height: 8 } });
  await run('pasteSand', { x: 30, y: 20, blueprint: JSON.parse(JSON.stringify(blueprint)) });
  await run('tick', { count: 30 });
  expect([await count(), await count({ layer: 'background' })]).toEqual([
    { stone: 80, wood: 16, sand: 1 },
    { brick: 1200 },
  ]);
  const before = await hash();
  await run('tick');
  await run('explodeSand', { x: 30, y: 22, radius: 5 });
  await run('throwSand', { ...bounds, velocity: { x: 0, y: -50 } });
  const { members } = await run('observe');
  expect(members.sand).toMatchObject({ counts: { wood: 8, sand: 1 }, particles: 1, isSettled: false });
  await run('seekTick', { tick: 30 });
  expect(await hash()).toBe(before);
  expect((await run('sampleSand', { positions: [{ x: 30, y: 22 }] })).cells).toEqual([
    { x: 30, y: 22, material: 'wood', background: 'brick', temperature: 0, biome: 'daylight' },
  ]);
});

it('steers bodies and protects regions by label', async () => {
  const { run, count, refuses } = await createBox();
  const wall = { x: 30, y: 20, width: 2, height: 10 };
  await run('fillSandRect', { ...wall, material: 'stone' });
  await run('protectSand', { ...wall, rate: 600, label: 'wall' });
  await run('fillSandRect', { ...wall, material: 'empty' });
  await run('addSandBody', { x: 2, y: 24, width: 4, height: 6, label: 'hero' });
  await run('configureSandBody', { body: 'hero', walkSpeed: 60 });
  await run('updateSand', { wind: -0.5, maxChunksPerTick: 3 });
  await run('tick', { count: 60 });
  expect((await run('listSandBodies')).bodies).toMatchObject([{ x: 26, y: 24, isOnFloor: true }]);
  expect(await run('getSand')).toMatchObject({ wind: -0.5, maxChunksPerTick: 3, home: bounds });
  await run('unprotectSand', { region: 'wall' });
  await run('removeSandBody', { body: 'hero' });
  await run('fillSandRect', { ...wall, material: 'empty' });
  await run('tick', { count: 10 });
  expect(await count()).toEqual({});
  await refuses('removeSandBody', { body: 'hero' }, 'not-found', 'no sand body "hero"');
  await refuses('fillSandRect', { ...wall, material: 'snad' }, 'unknown-material', '"snad"');
});

it('takes materials, reactions and a biome from a scene file, and draws them', async () => {
  const light = { color: '#ffffff', direction: { x: 0, y: 1 } };
  const { run, hash, disk, refuses } = await createBox({
    materials: [{ name: 'stone', kind: 'solid', palette: ['#ff0000'], noise: 0 }],
    reactions: [{ material: 'wood', becomes: 'stone' }],
    biome: { sky: '#0000ff', ambient: '#808080', light },
  });
  await run('fillSandRect', { x: 0, y: 0, width: 1, height: 1, material: 'wood' });
  await run('tick');
  const before = await hash();
  await run('renderSand', { path: 'box.png', zoom: 2, light: false, edges: false });
  const { width, height, data } = decode(disk.get('box.png'));
  expect([width, height, ...data.subarray(4, 12)]).toEqual([80, 60, 255, 0, 0, 255, 0, 0, 255, 255]);
  expect(await hash()).toBe(before);
  await refuses('renderSand', { rect: { ...bounds, width: 2000 }, zoom: 32 }, 'limit-exceeded');
  await expect(
    createBox({ standard: false, reactions: [{ material: 'wood', becomes: 'empty' }] }),
  ).rejects.toThrow(/members\[0\].*"wood"/);
  await expect(createBox({ biome: { sky: 'blue' } })).rejects.toThrow('members[0].biome');
});

it('looks at the first body of an endless world', async () => {
  const { run } = await createBox({ bounds: undefined });
  await run('addSandBody', { x: 9000, y: 500, width: 4, height: 6 });
  expect((await run('getSand')).home).toEqual({ x: 8762, y: 368, width: 480, height: 270 });
});

it("opens a game's own save without the game", async () => {
  const world = new SandWorld({
    bounds,
    tickRate: 30,
    materials: [{ name: 'salt', kind: 'powder', palette: ['#ffffff'] }],
  });
  const recorder = startRecording(world);
  world.fillRect({ x: 0, y: 0, width: 3, height: 3, material: 'salt' });
  world.tick();
  const { run } = createBench();
  await run('openFile', { name: 'salt.orrery', bytes: encodeSave(recorder.stop()), tick: 1 });
  expect((await run('countSand')).counts).toEqual({ salt: 9 });
});
