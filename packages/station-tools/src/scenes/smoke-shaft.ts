import { realGases } from '@orrery/api';
import { atmosMember, createGasWorld } from '@orrery/atmos-tools';
import { Int3 } from '@orrery/maths';
import { defineDevice, Station } from '@orrery/station';
import type { Scene } from '@orrery/toolkit';
import { stationMember } from './life-support.js';

/** A hall, with a shaft that rises from one corner. What no box opens is solid. */
const SIZE: Int3 = { x: 16, y: 8, z: 16 };
const HALL = { min: { x: 1, y: 1, z: 1 }, max: { x: 14, y: 7, z: 7 } };
const SHAFT = { min: { x: 11, y: 4, z: 8 }, max: { x: 14, y: 7, z: 14 } };

/** Gives off one gas for some seconds. */
const source = /* @__PURE__ */ defineDevice({
  name: 'source',
  ports: ['air'],
  settings: { gas: 'smoke', rate: 10, temperature: 293.15, seconds: 15 },
  accepts: { gas: 'gas', rate: { max: 1000, unit: 'mol/s' }, temperature: { min: 1, max: 5000, unit: 'K' } },
  start: () => ({ seconds: 0 }),
  tick({ settings: { gas, rate, temperature, seconds }, state, ports, deltaSeconds, move }) {
    if (state.seconds >= seconds) return;
    state.seconds += deltaSeconds;
    move({ to: ports.air, gases: [gas], moles: rate * deltaSeconds, temperature, maxPressure: 200_000 });
  },
});

export const smokeShaft: Scene = {
  name: 'smoke-shaft',
  description: 'Hot smoke rises and carbon dioxide pools. Colour by temperature or by gas.',
  ticks: 700,
  options: ['workers', 'sleep', 'chunkSize'],
  createMembers(options) {
    const gases = [{ name: 'smoke', molarMass: 0.02 }, ...realGases].map((gas) => ({
      ...gas,
      diffusion: 0.0001,
    }));
    const world = createGasWorld(options, { gases, gravity: { z: -9.81 } });
    const { chunkSize = SIZE } = options;
    const deck = world.createSimulation({ chunkSize });
    const counts = Int3.floorDiv(Int3.sub(Int3.add(SIZE, chunkSize), Int3.create(1, 1, 1)), chunkSize);
    for (let index = 0; index < counts.x * counts.y * counts.z; index++)
      deck.createChunk(Int3.fromIndex(index, counts));
    deck.editBox({ min: Int3.create(), max: Int3.mul(counts, chunkSize), classification: 'solid' });
    for (const box of [HALL, SHAFT]) deck.editBox({ ...box, classification: 'open', air: true });

    const station = new Station(deck, { devices: [source] });
    station.addDevice(source, {
      name: 'fire',
      position: { x: 3, y: 7, z: 2 },
      settings: { rate: 40, temperature: 900 },
    });
    station.addDevice(source, {
      name: 'burst extinguisher',
      position: { x: 11, y: 7, z: 1 },
      settings: { gas: 'carbon-dioxide', rate: 80, temperature: 220 },
    });
    return [atmosMember.use(world), stationMember.use(station)];
  },
};
