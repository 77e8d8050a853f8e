import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';

const program = `
  import { getHeapStatistics } from 'node:v8';
  import { AtmosSimulation, airMoles, realGases } from '@orrery/api';

  const deck = new AtmosSimulation({ flat: true, chunkSize: { x: 4, y: 4 }, config: { gases: realGases } });
  for (let i = 0; i < 32; i++) deck.createChunk({ x: i & 7, y: i >> 3 });
  deck.editBox({ min: { x: 0, y: 0 }, max: { x: 31, y: 15 }, gases: airMoles() });
  deck.setClassification({ x: 0, y: 0 }, 'void');
  const position = { x: 0, y: 0, z: 0 };
  const out = deck.sample(position);

  function bytesEach(count, work) {
    let bytes;
    for (let round = 0; round < 4; round++) {
      gc();
      const before = getHeapStatistics().used_heap_size;
      for (let i = 0; i < count; i++) work(i);
      bytes = (getHeapStatistics().used_heap_size - before) / count;
    }
    return bytes;
  }
  const tick = bytesEach(300, () => deck.tick());
  const sample = bytesEach(1e6, (i) => {
    position.x = i & 31;
    deck.sample(position, out);
  });
  console.log(JSON.stringify({ tick, sample, awake: deck.awakeChunkCount }));`;

it('sampling makes no garbage, and a tick of 32 awake chunks next to none', () => {
  // A young generation this large is never collected in mid-count, and optimising in line is repeatable.
  const flags = [
    '--expose-gc',
    '--min-semi-space-size=128',
    '--max-semi-space-size=128',
    '--no-concurrent-recompilation',
  ];
  const printed = execFileSync(process.execPath, [...flags, '--input-type=module', '-e', program], {
    encoding: 'utf8',
  });
  const { tick, sample, awake } = JSON.parse(printed);
  expect(awake).toBe(32);
  expect(sample).toBeLessThan(1);
  expect(tick).toBeLessThan(4096);
});
