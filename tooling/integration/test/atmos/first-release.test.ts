import { AtmosWorld, defineChunkField } from '@orrery/api';
import { restoreSave } from '@orrery/serialization';
import { readSave } from '@orrery/serialization/fs';
import { expect, it } from 'vitest';

const at = (x, y = 0) => ({ x, y });
const soot = defineChunkField({ key: 'soot', type: 'u8', rollback: true });
const smell = defineChunkField({ key: 'smell', type: 'u8' });

// The first release ran this, set the tank's volume to 3, ticked four times and wrote the fixture.
function setUp() {
  const world = new AtmosWorld({ config: { gases: [{ name: 'oxygen' }] } });
  world.tick();
  const deck = world.createSimulation({ flat: true, chunkSize: at(4, 4) });
  const chunk = deck.createChunk(at(0));
  const tank = world.createContainer({ volume: 1 });
  const portal = world.createPortal(deck.getCell(at(0)), deck.getCell(at(3, 3)));
  deck.addGas(at(0), { gas: 'oxygen', moles: 16 });
  world.solvers.register('count', () => {
    for (const field of [soot, smell]) chunk.field(field)[0]++;
  });
  return { world, deck, chunk, tank, portal };
}

it('a save without identities or default fields opens, and keeps the handles of set-up code', async () => {
  let save = await readSave(new URL('first-release.checkpoint.orrery', import.meta.url));
  // The second round loads what the first has saved again.
  for (const ticks of [1, 2]) {
    const { world, deck, chunk, tank, portal } = setUp();
    restoreSave(world, save);
    world.tick();
    expect([deck.getTotals().moles, tank.volume, portal.status]).toEqual([16, 3, 'active']);
    expect([chunk.readField(soot)[0], chunk.readField(smell)[0]]).toEqual([4 + ticks, ticks]);
    save = { checkpoint: structuredClone(world.captureCheckpoint()) };
  }
});

it('its flows become velocities and wind, with every mole and joule', async () => {
  const save = await readSave(new URL('first-release.checkpoint.orrery', import.meta.url));
  const { fields } = save.checkpoint.blocks.find(({ key }) => key.endsWith('/gas'));
  const { world, deck, chunk } = setUp();
  restoreSave(world, save);
  const sum = (values) => BigInt(values.reduce((total, value) => total + value));
  expect(deck.getTotals()).toMatchObject({
    amount: sum(fields['amount/oxygen']),
    energy: sum(fields.energy),
  });
  // The first release had 80 substeps a second, and showed the mean of a voxel's two faces.
  const wind = (80 * (fields.flowX[0] + fields.flowX[1])) / 2 / fields['amount/oxygen'][1];
  expect([deck.sample(at(1)).wind.x / wind, chunk.isAwake]).toEqual([expect.closeTo(1, 5), true]);
});
