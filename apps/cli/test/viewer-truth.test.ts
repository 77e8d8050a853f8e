import { expect, test } from 'vitest';
import { useViewer } from './viewer-page.js';

// What the viewer shows and says is what happened.

const openViewer = useViewer();

const CABINS = ['############', '#....##....#', '#....##....#', '#....##....#', '############'].join('\n');
const PROBE_BLUE = [86, 180, 233];

const countNear = (pixels, color) =>
  pixels.filter((pixel) => Math.hypot(...pixel.map((channel, at) => channel - color[at])) < 24).length;
const countChanged = (before, after) =>
  after.filter((pixel, at) => countNear([pixel], before[at]) === 0).length;
const noticeOf = (user) => user.page.locator('.notice').first().innerText();

test('tools use what was just typed, and say why they do nothing', async () => {
  const user = await openViewer(['cabins.txt'], { files: { 'cabins.txt': CABINS } });
  const sample = async (x, y) => (await user.run({ op: 'sampleVoxels', positions: [{ x, y }] })).voxels[0];
  await user.press('2');
  const [room, wall, far] = [await user.find(2, 2), await user.find(5, 2), await user.find(8, 2)];
  await user.click('Paint gas');
  await user.choose('Add', 'helium');
  await user.field('Amount (mol)').fill('77');
  await user.tap(room);
  expect((await sample(2, 2)).moles.helium).toBe(77);
  await user.tap(wall);
  expect(await noticeOf(user)).toContain('Walls and space hold no gas');

  await user.click('Box edit');
  await user.drag(far, far);
  await user.choose('Make', 'wall');
  await user.click('Apply');
  expect((await sample(8, 2)).classification).toBe('solid');

  await user.click('Portal');
  await user.tap(room);
  await user.tap(wall);
  await user.press('ArrowRight');
  expect(await user.field('Details').innerText()).toMatch(/State\s+blocked by a wall/);
  await user.tap(room);
  await user.tap(wall);
  expect(await noticeOf(user)).not.toMatch(/\d{6}/);
  const [notice, legend] = [
    await user.page.locator('.notice').boundingBox(),
    await user.field('Legend').boundingBox(),
  ];
  expect(notice.x + notice.width).toBeLessThanOrEqual(legend.x);
});

test('a plot shows the whole branch with a gap where nothing was read, and a save is named for its tick', async () => {
  const user = await openViewer(['cabins.txt'], { files: { 'cabins.txt': CABINS } });
  await user.run({ op: 'tick', count: 3000 });
  await user.press('2');
  await user.click('Pin a probe');
  await user.tap(await user.find(2, 2));
  await user.run({ op: 'seekTick', tick: 0 });
  await user.run({ op: 'stepForward', count: 300 });
  await user.idle();
  const box = await user.field('Plot in kPa').boundingBox();
  const blueIn = async (from, to) =>
    countNear(
      await user.pixels({ ...box, x: box.x + from * box.width, width: (to - from) * box.width }),
      PROBE_BLUE,
    );
  expect(await blueIn(0, 0.25)).toBeGreaterThan(20);
  expect(await blueIn(0.3, 0.9)).toBe(0);

  await user.press('End');
  await user.page.getByRole('button', { name: 'Play', exact: true }).click();
  await expect.poll(() => user.tick(), { timeout: 120_000 }).toBeGreaterThan(3005);
  const downloading = user.page.waitForEvent('download');
  await user.page.getByRole('button', { name: 'Download save' }).click();
  const download = await downloading;
  await user.click('Pause');
  expect(download.suggestedFilename()).toBe(
    `cabins-tick-${user.json(['verify', await download.path()]).tick}.orrery`,
  );
});

test('a button leads back from a failed tick', async () => {
  const game = `
    import { defineGame, defineSystem } from '@orrery/runtime';
    const bomb = defineSystem({ key: 'bomb', version: 1, state: {}, tick(_, { tickCount }) { if (tickCount === 3) throw new Error('bang'); } });
    export const game = defineGame({ id: 'fuse', version: 1, create: () => ({ members: [bomb] }) });`;
  const user = await openViewer(['--game', 'game.mjs'], { files: { 'game.mjs': game } });
  await user.type('Tick', 9);
  await user.press('ArrowRight');
  expect(await noticeOf(user)).not.toMatch(/returnToHead|seekTick/);
  await user.click('Back to tick 3');
  expect((await user.run({ op: 'status' })).project).toMatchObject({ tick: 3, fault: undefined });
});

test('a map opens together with its JSON tileset', async () => {
  const tileset = {
    type: 'tileset',
    name: 'deck',
    tilewidth: 8,
    tileheight: 8,
    tilecount: 1,
    columns: 1,
    tiles: [{ id: 0, type: 'wall' }],
  };
  const layer = { type: 'tilelayer', name: 'walls', width: 2, height: 1, data: [1, 0] };
  const map = {
    type: 'map',
    orientation: 'orthogonal',
    width: 2,
    height: 1,
    tilewidth: 8,
    tileheight: 8,
    layers: [layer],
    tilesets: [{ firstgid: 1, source: 'deck.json' }],
  };
  const user = await openViewer(['docking'], {
    files: { 'deck.json': JSON.stringify(tileset), 'ship.tmj': JSON.stringify(map) },
  });
  await user.open('deck.json', 'ship.tmj');
  expect(await user.page.getByRole('heading', { level: 1 }).innerText()).toContain('ship');
});

test('bodies are cut away, show in the slice, and do not ruin Fit by falling', async () => {
  const user = await openViewer(['docking']);
  await user.click('New project');
  const empty = await user.pixels();
  await user.press('2');
  const emptySlice = await user.pixels();
  const ball = { op: 'addBody', shape: { type: 'sphere', radius: 2 } };
  await user.run({ ...ball, position: { x: 20, y: 2, z: 8 } });
  await user.idle();
  expect(countChanged(emptySlice, await user.pixels())).toBeGreaterThan(100);

  await user.press('1');
  const withBall = await user.pixels();
  expect(countChanged(empty, withBall)).toBeGreaterThan(1000);
  await user.press('f');
  const fitted = await user.pixels();
  await user.run({ ...ball, position: { x: 50, y: -3000, z: 8 } });
  await user.press('f');
  expect(countChanged(fitted, await user.pixels())).toBeLessThan(2000);

  await user.type('Up to X', 10);
  await user.click('Inspect');
  const cut = await user.pixels();
  await user.run({ op: 'addBody', shape: { type: 'sphere', radius: 1.5 }, position: { x: 15, y: 2, z: 8 } });
  await user.idle();
  expect(countChanged(cut, await user.pixels())).toBeLessThan(100);
});

test('in a world of several grids, Douse works from the floor and in the slice, and soaked fuel shows', async () => {
  const user = await openViewer(['everything']);
  const edits = async () => (await user.run({ op: 'status' })).project.timeline.head.sequence;
  const { x, y } = await user.center();
  await user.click('Douse');
  await user.tap({ x, y: y + 100 });
  expect(await noticeOf(user)).toContain('the pointer is outside it');
  await user.type('Size', 3);
  await user.drag({ x: x - 100, y: y - 105 }, { x: x - 50, y: y - 120 });
  expect(await edits()).toBeGreaterThan(0);
  await user.click('Undo');

  await user.press('2');
  const bunk = { x: x - 305, y: y - 8, width: 16, height: 16 };
  const dry = await user.pixels(bunk);
  await user.drag({ x: x - 200, y }, { x: x - 295, y });
  await user.press('Shift+ArrowRight');
  await user.click('Inspect');
  expect(await edits()).toBeGreaterThan(0);
  expect(await user.field('Legend').innerText()).toContain('soaked');
  expect(countChanged(dry, await user.pixels(bunk))).toBeGreaterThan(200);
});
