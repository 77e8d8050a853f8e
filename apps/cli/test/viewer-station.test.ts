import { expect, test } from 'vitest';
import { useViewer } from './viewer-page.js';

const openViewer = useViewer();

test('a user lays a pipe, places a vent and a door, sets them, and colours by room', async () => {
  const user = await openViewer(['life-support']);
  const deviceNamed = async (wanted) =>
    (await user.run({ op: 'listDevices' })).devices.find(({ name }) => name === wanted);
  const supplyPieces = async () =>
    (await user.run({ op: 'listPipeNetworks' })).networks
      .filter(({ layer }) => layer === 'supply')
      .map(({ pieceCount }) => pieceCount);
  const colorAt = async ({ x, y }) => (await user.pixels({ x, y, width: 3, height: 3 }))[4];
  await user.click('Slice');
  const [pieces] = await supplyPieces();

  await user.click('Lay pipe');
  const [from, to] = [await user.find(12, 11), await user.find(10, 11)];
  await user.drag(from, to);
  expect(await supplyPieces()).toEqual([pieces + 2]);

  await user.click('Place device');
  await user.tap(to);
  await user.type('Pressure (Pa)', 110_000);
  expect(await deviceNamed('vent@10,11,0')).toMatchObject({
    ports: { pipe: 'supply' },
    settings: { pressure: 110_000 },
  });

  await user.click('Place door');
  await user.choose('Face', '+y');
  await user.tap(await user.find(13, 9));
  await user.type('Tick', 60);
  const pressureAt = async (x, y) =>
    (await user.run({ op: 'sampleVoxels', positions: [{ x, y }] })).voxels[0].pressure;
  expect((await pressureAt(15, 13)) - (await pressureAt(15, 8))).toBeGreaterThan(3000);

  await user.click('View', 'tab');
  await user.choose('Colour by', 'Room');
  const [stores, workshop] = [await user.find(15, 10), await user.find(23, 10)];
  await user.hover(from);
  expect(await colorAt(stores)).not.toEqual(await colorAt(workshop));

  await user.click('Set device');
  const doorway = await user.find(13, 9);
  for (const name of ['stores firelock', 'door@13,9,0']) {
    await user.tap(doorway);
    expect(await user.field(name).isVisible()).toBe(true);
  }
  await user.click('Open', 'checkbox');
  await user.type('Tick', 80);
  expect((await deviceNamed('door@13,9,0')).state.open).toBe(1);
});
