import { readFileSync } from 'node:fs';
import { Table } from '@orrery/runtime';
import { decodeSave, restoreSave } from '@orrery/serialization';
import { expect, it } from 'vitest';
import { device } from './device.js';
import { at, createHamlet } from './hamlet.js';

// The first release wrote this file, 14 ticks into a fire and with a change still queued. It is never written again.
const save = await decodeSave(readFileSync(new URL('fixtures/hamlet.orrery', import.meta.url)));

it("opens the first release's services whole, and burns on", async () => {
  const { stack, fire, services, damage } = createHamlet(device);
  restoreSave(stack, save);
  for (const service of services) {
    const { header } = save.checkpoint.members.find(({ name }) => name === service.key).checkpoint;
    const entries = Object.entries(stack.stateOf(service));
    const state = Object.fromEntries(
      entries.map(([name, it]) => [name, it instanceof Table ? Object.fromEntries(it) : it]),
    );
    if (state.sprayers) Object.assign(state.defenses, state.sprayers);
    expect(state).toMatchObject(header.state);
  }
  expect(stack.stateOf(damage).targets.get(1).damage).toBeGreaterThan(0);
  while (!fire.isIdle) {
    await stack.whenReady();
    stack.tick();
  }
  expect(fire.getCell(at(7, 5)).targetId).toBe(77);
  expect(stack.stateOf(damage).counters.destroyedByKind).toEqual({ structure: 1 });
});
