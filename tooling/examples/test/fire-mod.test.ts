import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { createHarbour } from '../src/fire-mod/harbour.js';

const TICKS = 80;

function burn(prepare = () => {}) {
  const ignited = [];
  const world = createHarbour({ onIgnited: (cell) => ignited.push(cell) });
  prepare(world);
  const history = [];
  while (world.tickCount < TICKS) {
    history.push({ checkpoint: world.captureCheckpoint(), hash: world.computeStateHash() });
    world.tick();
  }
  const shuttle = world.simulations[1];
  return { world, history, shuttle, aboard: ignited.filter((cell) => cell.simulation === shuttle.id) };
}

it('the fire reaches the shuttle through the dock, and the smoke mod follows it', () => {
  const { shuttle, aboard } = burn();
  expect([aboard[0].x, aboard.length > 8]).toEqual([0, true]);
  expect(shuttle.sampleMoles(aboard.at(-1), 'smoke')).toBeGreaterThan(0.1);
});

it('without the dock it does not', () => {
  expect(burn((world) => world.linkSets[0].destroy()).aboard).toEqual([]);
});

it('a restore at any tick gives the same hashes, in the same world and in a new one', () => {
  const { world, history } = burn();
  const finalHash = world.computeStateHash();
  for (const [tick, { checkpoint }] of history.entries()) {
    const target = tick % 2 ? world : createHarbour({ onIgnited() {} });
    target.restoreCheckpoint(checkpoint);
    for (const { hash } of history.slice(tick, tick + 6)) {
      expect(target.computeStateHash(), `restored at ${tick}`).toBe(hash);
      target.tick();
    }
  }
  expect(world.computeStateHash()).toBe(finalHash);
});

it('the example runs', () => {
  expect(execFileSync(process.execPath, ['dist/fire-mod/main.js'], { encoding: 'utf8' })).toMatch(
    /through the dock.*\*==\*/s,
  );
});
