import { expect, it } from 'vitest';
import { useViewer } from './viewer-page.js';

const openViewer = useViewer();
const scene = JSON.stringify({ members: [{ kind: 'sand', bounds: { x: 0, y: 0, width: 80, height: 60 } }] });

it('paints sand where the pointer is, after a pan and a zoom too, and rewinds it', {
  timeout: 300_000,
}, async () => {
  const user = await openViewer(['box.json'], { files: { 'box.json': scene } });
  const center = await user.center();
  const count = async () => (await user.run({ op: 'countSand' })).counts;
  const colorAt = async ({ x, y }) => (await user.pixels({ x, y, width: 1, height: 1 }))[0];
  const readout = () => user.field('Under the pointer').innerText();

  await user.run({ op: 'tick', count: 2 });
  await user.click('grass');
  await user.drag(center, { x: center.x + 80, y: center.y });
  const painted = await count();
  expect(Object.keys(painted)).toEqual(['grass']);
  const [red, green, blue] = await colorAt(center);
  expect(green).toBeGreaterThan(Math.max(red, blue) + 20);

  const place = await readout();
  const moved = { x: center.x - 100, y: center.y + 120 };
  await user.drag({ x: center.x + 80, y: center.y }, moved, 'right');
  await user.page.mouse.wheel(0, -300);
  await user.hover(moved);
  await expect.poll(readout).toBe(place);
  await user.press('x');
  await user.tap(moved);
  expect((await count()).grass).toBeLessThan(painted.grass);
  expect(await readout()).not.toContain('grass');

  await user.press('f');
  await user.press('ArrowLeft');
  expect(await count()).toEqual({});
  expect((await colorAt(center))[2]).toBeGreaterThan(blue + 50);
});

it('selects, cuts and pastes, places and removes a light, heats, and removes a walker', {
  timeout: 300_000,
}, async () => {
  const user = await openViewer(['box.json'], { files: { 'box.json': scene } });
  const center = await user.center();
  const near = (dx, dy) => ({ x: center.x + dx, y: center.y + dy });
  const bricks = async () => (await user.run({ op: 'countSand' })).counts.brick;
  const brightness = async () => (await user.pixels({ ...center, width: 1, height: 1 }))[0][0];
  await user.run({ op: 'fillSandRect', x: 37, y: 27, width: 6, height: 6, material: 'brick' });

  await user.press('s');
  await user.drag(near(-90, -90), near(90, 90));
  await user.click('Cut');
  expect(await bricks()).toBeUndefined();
  await user.press('p');
  for (const dx of [0, 180]) await user.tap(near(dx, 0));
  expect(await bricks()).toBe(72);

  await user.press('l');
  const unlit = await brightness();
  await user.tap(near(-70, 0));
  expect(await brightness()).toBeGreaterThan(unlit);
  await user.tap(near(-70, 0));
  expect(await brightness()).toBe(unlit);

  await user.press('t');
  await user.tap(center);
  expect((await user.run({ op: 'sampleSand', positions: [{ x: 40, y: 30 }] })).cells[0].temperature).toBe(
    900,
  );

  const walkers = async () => (await user.run({ op: 'listSandBodies' })).bodies.length;
  await user.press('w');
  await user.tap(near(-200, 0));
  await user.press('k');
  await user.tap(near(200, -200));
  expect(await walkers()).toBe(1);
  await user.tap(near(-200, -30));
  expect(await walkers()).toBe(0);
});

it('stops following a body when another scene opens', { timeout: 300_000 }, async () => {
  const user = await openViewer(['caves']);
  await user.click('Follow the first body', 'checkbox');
  expect(await user.field('Follow the first body').isChecked()).toBe(true);
  await user.open(await user.download('Download save'));
  expect(await user.field('Follow the first body').isChecked()).toBe(false);
});

it('opens a world of sand and rigid bodies on its sand', { timeout: 300_000 }, async () => {
  const user = await openViewer(['demolition']);
  expect(await user.field('Sand view').isVisible()).toBe(true);
});
