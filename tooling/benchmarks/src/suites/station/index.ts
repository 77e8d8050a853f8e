import { ok, strictEqual } from 'node:assert';
import { AtmosWorld } from '@orrery/api';
import { breather, door } from '@orrery/station';
import { median, race, type Suite } from '../../measure.js';
import { createGas, createStation, ROOMS_ACROSS, tileOf } from './layout.js';

const CREW = 50;
const TICK_MILLISECONDS = 50;
/** Moles a voxel: 500 parts in a million, so that every scrubber runs, and with them every vent. */
const STALE = 0.02;

/** Returns the function that ticks it. Everybody takes a step every half second. */
function createCrewed() {
  const rig = createStation({ carbonDioxide: STALE });
  const { station, stack } = rig;
  const placeOf = (index: number) =>
    tileOf(
      (7 * index) % ROOMS_ACROSS,
      Math.floor(index / 3),
      1 + Math.abs((Math.floor(stack.tickCount / 10) % 16) - 8),
      5,
    );
  strictEqual(station.devices.length, 500);
  ok(station.pipes.length >= 5000);
  const crew = Array.from({ length: CREW }, (_, index) =>
    station.addDevice(breather, { name: `person ${index}`, position: placeOf(index) }),
  );
  function tick(): void {
    for (let index = stack.tickCount % 10; index < CREW; index += 10) crew[index]!.moveTo(placeOf(index));
    stack.tick();
  }
  return { ...rig, tick };
}

function createSettled(scale: number) {
  const rig = createStation({ scale, carbonDioxide: 0.0002 });
  for (let tick = 0; tick < 60 || rig.deck.awakeChunkCount > 0; tick++) {
    ok(tick < 2000, 'the station does not settle');
    rig.stack.tick();
  }
  return rig;
}

export const suite: Suite = {
  'life-support'() {
    const { deck, tick } = createCrewed();
    const alone = new AtmosWorld();
    const still = createGas({ carbonDioxide: STALE, sleep: false });
    const turns = Array.from({ length: 401 }, () => {
      // The baseline ticks the very same gas. Gas that is still would end its tick after one substep.
      alone.restoreCheckpoint(deck.world.captureCheckpoint());
      for (const chunk of alone.simulations[0]!.chunks) chunk.wake();
      return race(
        { baseline: () => alone.tick(), ours: tick, still: () => still.tick() },
        { warmUps: 0, rounds: 1 },
      );
    }).slice(200);
    const medianOf = (name: 'ours' | 'baseline' | 'still'): number => median(turns.map((turn) => turn[name]));
    return {
      unit: 'ms a tick',
      ours: medianOf('ours'),
      baseline: medianOf('baseline'),
      baselineName: 'its gas alone, with every chunk awake',
      target: 1.5,
      details: {
        '% of real time': (100 * medianOf('ours')) / TICK_MILLISECONDS,
        'chunks awake': `${deck.awakeChunkCount} of ${deck.chunks.length}`,
        'ms a tick of still gas, with every chunk awake': medianOf('still'),
      },
    };
  },

  settled() {
    const [{ stack }, { tick }] = [createSettled(1), createCrewed()];
    const times = race({ ours: () => stack.tick(), baseline: tick }, { warmUps: 200, rounds: 201 });
    return { unit: 'ms a tick', ...times, baselineName: 'life-support', target: 0.05 };
  },

  door() {
    const [large, small] = [10, 1].map((scale) => {
      const { deck, station, stack } = createSettled(scale);
      const hatch = station.getDevice('door 0', door)!;
      return (): void => {
        for (const isOpen of [true, false]) {
          hatch.set({ isOpen });
          while (hatch.state.open !== Number(isOpen)) stack.tick();
          strictEqual(deck.rooms.at(tileOf(16, 0, 5, 5)) === deck.rooms.at(tileOf(0, 0, 5, 5)), isOpen);
        }
      };
    });
    const times = race({ ours: large!, baseline: small! }, { warmUps: 100, rounds: 101 });
    return { unit: 'ms to open and close', ...times, baselineName: 'a tenth of the station', target: 2 };
  },
};
