import { gasColors, rampColor } from '@orrery/sim-drawer';
import { expect, test } from 'vitest';
import { useViewer } from './viewer-page.js';

const openViewer = useViewer();

const CABINS = ['############', '#....##....#', '#....##....#', '#....##....#', '############'].join('\n');

const distance = (a, b) => Math.hypot(...a.map((channel, at) => channel - b[at]));
const countNear = (pixels, color) => pixels.filter((pixel) => distance(pixel, color) < 12).length;

/** The pressure in kPa that the legend gives to the colour at a point. The brightest pixel is the one off the outlines. */
async function readPressure(user, { x, y }) {
  await user.hover({ x: 0, y: 0 });
  const [color] = (await user.pixels({ x: x - 2, y: y - 2, width: 5, height: 5 })).sort(
    (a, b) => Math.hypot(...b) - Math.hypot(...a),
  );
  const scale = Array.from({ length: 111 }, (_, kilopascals) =>
    distance(rampColor(kilopascals / 110), color),
  );
  expect(Math.min(...scale)).toBeLessThan(8);
  return scale.indexOf(Math.min(...scale));
}

/** Exports the branch, and checks that Node reaches the very state that the page has. */
async function expectReplayToVerify(user) {
  const file = await user.download('Export replay');
  const { tick, hash } = await user.run({ op: 'observe' });
  expect(user.json(['verify', file])).toMatchObject({ ok: true, tick, hash });
  return file;
}

const sample = async (user, x, y) =>
  (await user.run({ op: 'sampleVoxels', positions: [{ x, y }] })).voxels[0];

test('a new user breaches the station, sees it vent, rewinds, branches and exports', async () => {
  const user = await openViewer();
  const { page } = user;
  expect(await page.getByRole('heading', { level: 1 }).innerText()).toBe('station-breach');
  expect(await page.getByRole('button', { name: 'station-breach' }).getAttribute('aria-current')).toBe(
    'true',
  );
  expect(await user.field('Legend').innerText()).toMatch(/Pressure kPa\s+0\s+50\s+100/);

  // The room on the far left is behind closed doors, so the scene's own meteor never empties it.
  await user.click('Paint space');
  const room = await user.find(6, 14);
  expect(await readPressure(user, room)).toBe(101);
  await user.type('Tick', 5);
  await user.drag(await user.find(1, 12), await user.find(1, 16));
  await page.getByRole('button', { name: 'Play', exact: true }).click();
  await expect.poll(() => user.tick(), { timeout: 120_000 }).toBeGreaterThan(30);
  await user.click('Pause');
  const vented = await readPressure(user, room);
  expect(vented).toBeLessThan(50);
  expect(Math.abs(vented - (await sample(user, 6, 14)).pressure / 1000)).toBeLessThan(4);

  await user.type('Timeline', 3);
  expect(await user.tick()).toBe(3);
  expect(await readPressure(user, room)).toBe(101);
  await user.click('Branch from here');
  await user.click('Paint walls');
  await user.tap(await user.find(4, 11));
  await user.type('Tick', 30);
  expect(await readPressure(user, room)).toBeGreaterThan(100);
  const file = await expectReplayToVerify(user);

  await user.choose('Branch', 'main');
  expect(await readPressure(user, room)).toBe(vented);
  await user.open(file);
  await user.click('Discard and open');
  await user.press('End');
  expect([await user.tick(), (await sample(user, 4, 11)).classification]).toEqual([30, 'solid']);
});

test('bodies are dropped, pushed and inspected, and the replay verifies', async () => {
  const user = await openViewer();
  await user.click('pile-3d');
  const center = await user.center();
  const before = await user.pixels();
  await user.press('d');
  await user.tap(center);
  await user.press('i');
  await user.tap(center);
  const id = Number(/Body (\d+)/.exec(await user.field('Details').innerText())[1]);
  await user.press('s');
  await user.drag(center, { x: center.x + 150, y: center.y });
  const { linearVelocity } = await user.run({ op: 'getBody', body: id });
  expect(linearVelocity.x).toBeGreaterThan(5);
  expect((await user.run({ op: 'listBodies', offset: 1001 })).bodies).toMatchObject([
    { shape: 'sphere', mass: 10 },
  ]);

  await user.type('Tick', 20);
  const after = await user.pixels();
  expect(after.filter((pixel, at) => distance(pixel, before[at]) > 40).length).toBeGreaterThan(10_000);
  // An edit in the past starts a branch by itself.
  await user.type('Timeline', 10);
  await user.click('Remove');
  await user.press('Shift+ArrowRight');
  expect(await user.field('Branch').getByRole('option').count()).toBe(2);
  expect(await user.field('Details').innerText()).toContain('does not exist');
  await expectReplayToVerify(user);
});

test('a fire is lit, seen and doused, and the replay verifies', async () => {
  const user = await openViewer(['single-ignition']);
  const countFlames = async () =>
    (await user.pixels()).filter(([red, , blue]) => red > 225 && blue < 170).length;
  const cellAt = async (x, y) =>
    (await user.run({ op: 'sampleFire', min: { x, y, z: 0 }, max: { x, y, z: 3 } })).cells;
  const spark = await countFlames();
  await user.click('Ignite');
  const corner = await user.find(4, 6);
  await user.tap(corner);
  await user.type('Tick', 2);
  expect((await cellAt(4, 6)).some(({ burning }) => burning)).toBe(true);
  await user.type('Tick', 6);
  expect(await countFlames()).toBeGreaterThan(1.5 * spark);

  await user.type('Timeline', 2);
  await user.click('Douse');
  await user.tap(corner);
  await user.type('Tick', 4);
  expect((await cellAt(4, 6)).some(({ burning }) => burning)).toBe(false);
  await expectReplayToVerify(user);
});

test('the slice zooms and pans, and its tools edit, link and probe', async () => {
  const user = await openViewer(['cabins.txt'], { files: { 'cabins.txt': CABINS } });
  const { page } = user;
  await user.press('2');
  const [left, right] = [await user.find(2, 1), await user.find(8, 1)];
  const cell = (right.x - left.x) / 6;
  const below = ({ x, y }, rows) => ({ x, y: y + rows * cell });
  const countWalls = async () => countNear(await user.pixels(), gasColors.wall);
  expect(await user.field('Under the pointer').innerText()).toMatch(/Pressure\s+101\.3 kPa/);

  const walls = await countWalls();
  await page.mouse.wheel(0, -200);
  await expect.poll(countWalls, { timeout: 60_000 }).toBeGreaterThan(1.5 * walls);
  await user.drag(right, { x: right.x + 600, y: right.y }, 'middle');
  expect(await countWalls()).toBeLessThan(walls);
  await user.click('Fit plane');
  expect((await countWalls()) / walls).toBeCloseTo(1, 1);

  await user.press('b');
  await user.drag(right, below(right, 2));
  await user.type('From x', 7);
  await user.type('To x', 10);
  await user.type('To y', 3);
  await user.choose('Contents', 'vacuum');
  await user.click('Apply');
  await user.click('Paint gas');
  await user.choose('Add', 'helium');
  await user.tap(left);
  expect([(await sample(user, 10, 3)).pressure, (await sample(user, 2, 1)).moles.helium]).toEqual([0, 10]);

  await user.press('p');
  await user.tap(left);
  await user.tap(right);
  await user.press('k');
  await user.drag(await user.find(4, 2), await user.find(4, 3));
  await user.tap(await user.find(7, 2));
  expect((await user.run({ op: 'listLinkSets' })).linkSets.map(({ links }) => links.length)).toEqual([1, 2]);
  await user.press('m');
  await user.tap(right);
  await user.type('Tick', 40);
  const { pressure } = await sample(user, 8, 1);
  expect(pressure).toBeGreaterThan(10_000);
  expect(await user.field('Probes').innerText()).toContain(`${Number((pressure / 1000).toPrecision(4))} kPa`);
  expect(
    countNear(await user.pixels(await user.field('Plot in kPa').boundingBox()), [86, 180, 233]),
  ).toBeGreaterThan(200);

  await user.click('Solvers', 'tab');
  expect(await user.field('Pipeline of atmos').innerText()).toMatch(/advection\s+[\d.]+ ms/);
  await user.click('advection', 'checkbox');
  await user.click('Config', 'tab');
  await user.type('Substeps', 8);
  expect((await user.run({ op: 'listSolvers' })).solvers[0]).toMatchObject({
    name: 'advection',
    isEnabled: false,
  });
  expect((await user.run({ op: 'getConfig' })).config.substeps).toBe(8);

  await user.click('View', 'tab');
  for (const [coloring, legend] of Object.entries({
    Temperature: 'Temperature K',
    Gas: 'oxygen mol',
    Wind: 'm/s',
    Classification: 'room',
    Sleep: 'awake',
  })) {
    await user.choose('Colour by', coloring);
    expect(await user.field('Legend').innerText()).toContain(legend);
  }
  const save = await user.download('Download save');
  expect(user.json(['verify', save])).toMatchObject({
    ok: true,
    hash: (await user.run({ op: 'observe' })).hash,
  });
});

test('a bad file keeps the project, names stay text, and without WebGPU the page says why', async () => {
  const name = '<img src=x onerror=alert(1)>';
  const scene = {
    name,
    description: name,
    members: [{ kind: 'atmos', name, level: { file: 'cabins.txt' } }],
    setup: [{ op: 'addGas', name }],
  };
  const user = await openViewer([], {
    files: { 'cabins.txt': CABINS, 'scene.json': JSON.stringify(scene), 'torn.orrery': 'not a save' },
    beforeLoad: (page) => page.addInitScript('delete Navigator.prototype.gpu'),
  });
  const { page } = user;
  expect(await page.getByRole('button', { name: 'wildfire' }).isDisabled()).toBe(true);
  expect(await user.field('Scenes and project').innerText()).toContain(
    'Fire needs WebGPU, and this browser does not have it',
  );

  await user.type('Tick', 7);
  await user.open('torn.orrery');
  expect(await page.getByRole('alert').innerText()).toContain('torn.orrery');
  expect(await user.tick()).toBe(7);

  const dataTransfer = await page.evaluateHandle(
    (files) => {
      const transfer = new DataTransfer();
      for (const [file, text] of Object.entries(files)) transfer.items.add(new File([text], file));
      return transfer;
    },
    { 'cabins.txt': CABINS, 'scene.json': JSON.stringify(scene) },
  );
  await page.getByRole('main').dispatchEvent('drop', { dataTransfer });
  await user.idle();
  for (const tab of ['Project', 'Config', /^Messages/]) await user.click(tab, 'tab');
  for (const part of [
    page.getByRole('heading', { level: 1 }),
    user.field('Project tree'),
    user.field('Gases'),
    page.getByRole('log'),
  ])
    expect(await part.innerText()).toContain(name);
  expect(await page.locator('img').count()).toBe(0);

  await user.type('Substeps', 2);
  await user.click('Scenes', 'tab');
  await user.click('docking');
  await user.click('Keep this project');
  expect(await page.getByRole('heading', { level: 1 }).innerText()).toBe(name);
  await user.click('About');
  expect(await page.getByRole('dialog').innerText()).toMatch(
    /Commit\s+\S+.*@orrery\/viewer\s+\d+\.\d+\.\d+/s,
  );
});

test("a game's own system runs in the page, and its replay verifies with the game", async () => {
  const game = `
    import { defineGame, defineSystem } from '@orrery/runtime';
    const clock = defineSystem({ key: 'clock', version: 1, state: { chimes: 0 }, tick: (state) => void state.chimes++ });
    export const game = defineGame({ id: 'tower', version: 1, create: () => ({ members: [clock] }) });`;
  const user = await openViewer(['docking', '--game', 'game.mjs'], { files: { 'game.mjs': game } });
  await user.type('Tick', 12);
  await user.click('Project', 'tab');
  await user.page.getByRole('button', { name: 'clock' }).click();
  await user.idle();
  expect(await user.field('State').innerText()).toContain('"chimes": 12');
  expect(user.json(['verify', await user.download('Export replay'), '--game', 'game.mjs'])).toMatchObject({
    ok: true,
    tick: 12,
  });
});
