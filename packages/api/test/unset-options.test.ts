import { expect, it } from 'vitest';
import { AtmosSimulation, airMoles, defineChunkField, realGases } from '../src/index.js';

const unset = (names: string) => Object.fromEntries(names.split(' ').map((name) => [name, undefined]));

it('an option that is undefined counts as left out', () => {
  const hashWith = (options) => {
    const line = { from: [0, 0], to: [400, 1], ...options('below above') };
    const reactions = [
      { name: 'a', inputs: { oxygen: 1 }, rate: { type: 'linear', temperature: line, ...options('gases') } },
      {
        name: 'b',
        inputs: { nitrogen: 1 },
        rate: { type: 'arrhenius', factor: 0.1, activationEnergy: 0, ...options('orders') },
        ...options('outputs heat minTemperature'),
      },
    ];
    const room = new AtmosSimulation({ flat: true, config: { gases: realGases, reactions } });
    const chunk = room.createChunk({ x: 0, y: 0 });
    const marks = defineChunkField({
      key: 'marks',
      type: 'u8',
      ...options('rollback clearOnSleep clearOnVacuum'),
    });
    const neighbors = { key: 'all', ...options('includeCartesian links') };
    room.world.solvers.register('mark', () => chunk.field(marks).fill(1), {
      neighbors,
      ...options('before after'),
    });
    const min = { x: 0, y: 0 };
    room.editBox({ min, ...options('max classification clearGas temperature gases gasTemperature') });
    room.editBox({
      min,
      gases: airMoles(options('pressure temperature volume')),
      ...options('gasTemperature'),
    });
    room.tick();
    return room.world.computeStateHash();
  };
  expect(hashWith(unset)).toBe(hashWith(() => ({})));
});
