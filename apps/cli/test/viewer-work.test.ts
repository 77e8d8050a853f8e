import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useViewer } from './viewer-page.js';

// The viewer never loses work.

const openViewer = useViewer();

const CABINS = ['############', '#....##....#', '#....##....#', '#....##....#', '############'].join('\n');

async function openCabins() {
  const user = await openViewer(['cabins.txt'], { files: { 'cabins.txt': CABINS } });
  await user.press('2');
  return user;
}

const kindAt = async (user, x, y) =>
  (await user.run({ op: 'sampleVoxels', positions: [{ x, y }] })).voxels[0].classification;
const branchesOf = (user) => user.field('Branch').getByRole('option').allInnerTexts();

async function editTwoBranches(user) {
  await user.click('Pin a probe');
  await user.tap(await user.find(8, 2));
  await user.type('Tick', 4);
  await user.click('Paint walls');
  await user.tap(await user.find(2, 1));
  await user.type('Timeline', 2);
  await user.tap(await user.find(3, 3));
}

test('a reload brings back the branches, the probes and the question about unsaved edits', async () => {
  const user = await openCabins();
  await editTwoBranches(user);
  await user.reload();
  expect([await branchesOf(user), await user.tick(), await kindAt(user, 3, 3)]).toEqual([
    ['main', 'branch 2'],
    2,
    'solid',
  ]);
  expect(await user.field('Probes').innerText()).toContain('Pressure at 8, 2');

  await user.download('Download save');
  await user.click('docking');
  expect(await user.page.getByRole('dialog').innerText()).toContain('Edits on "main" are in no file');
  const file = await user.download('Save and open');
  expect(await user.page.getByRole('heading', { level: 1 }).innerText()).toBe('docking');
  expect(user.json(['verify', file])).toMatchObject({ ok: true, tick: 2 });
  await user.open(file);
  await user.choose('Branch', 'main');
  expect([await kindAt(user, 2, 1), await kindAt(user, 3, 3)]).toEqual(['solid', 'open']);
  expect(await user.field('Probes').innerText()).toContain('Pressure at 8, 2');
});

test('after the level has changed on disk, a reload asks before it drops edits', async () => {
  const user = await openCabins();
  await user.click('Paint walls');
  await user.tap(await user.find(2, 1));
  writeFileSync(join(user.folder, 'cabins.txt'), CABINS.replaceAll('.##.', '....'));
  await user.reload();
  expect(await kindAt(user, 2, 1)).toBe('solid');
  await user.click('Discard and open');
  expect([await kindAt(user, 2, 1), await kindAt(user, 5, 2)]).toEqual(['open', 'open']);
});

test('a stroke at tick 0 and deleted branches are undone, and a held brush starts one branch', async () => {
  const user = await openCabins();
  const { page } = user;
  await user.click('Paint walls');
  await user.drag(await user.find(1, 2), await user.find(4, 2));
  await user.press('Control+z');
  expect([await kindAt(user, 1, 2), await kindAt(user, 4, 2)]).toEqual(['open', 'open']);
  await user.click('Redo');
  expect([await kindAt(user, 1, 2), await kindAt(user, 4, 2)]).toEqual(['solid', 'solid']);

  await user.type('Tick', 6);
  await user.type('Timeline', 5);
  const spots = [await user.find(7, 1), await user.find(8, 1), await user.find(9, 1)];
  await user.hover(spots[0]);
  await page.mouse.down();
  for (const spot of spots.slice(1)) {
    await user.press('ArrowLeft');
    await user.hover(spot);
  }
  await page.mouse.up();
  await user.click('Branch from here');
  expect(await branchesOf(user)).toEqual(['main', 'branch 2', 'branch 3']);

  for (const action of ['Delete this branch', 'Delete this branch', 'Undo', 'Undo']) await user.click(action);
  expect([await branchesOf(user), await kindAt(user, 9, 1)]).toEqual([
    ['main', 'branch 2', 'branch 3'],
    'solid',
  ]);
});
