// A station of 180 by 166 tiles and 289 rooms, as large as Space Station 14's Box. Its rooms fill the whole area, so
// no chunk is empty space that could sleep.
import { AtmosSimulation, airMoles, methaneCombustion, realGases } from '@orrery/api';
import type { Int3 } from '@orrery/maths';
import { Stack } from '@orrery/runtime';
import {
  airAlarm,
  door,
  filter,
  firelock,
  heater,
  mixer,
  pressurePump,
  Station,
  scrubber,
  vent,
} from '@orrery/station';

export const ROOMS_ACROSS = 17;
/** From one room to the next, walls included. */
const PITCH = { x: 10, y: 9 };
const MARGIN = { x: 4, y: 6 };
const SIZE = { x: 180, y: 166 };

/** A tile of a room, counted from its corner in the wall. */
export function tileOf(column: number, row: number, x: number, y: number): Int3 {
  return { x: MARGIN.x + column * PITCH.x + x, y: MARGIN.y + row * PITCH.y + y, z: 0 };
}

interface Options {
  /** How many stations' worth of rows. */
  readonly scale?: number;
  readonly sleep?: boolean;
  /** Moles a voxel. Scrubbers run above 0.0004. */
  readonly carbonDioxide: number;
}

/** Every room opens on those beside it and below it, and every voxel holds all eight gases. */
export function createGas({ scale = 1, sleep = true, carbonDioxide }: Options): AtmosSimulation {
  const deck = new AtmosSimulation({
    flat: true,
    config: { gases: realGases, reactions: [methaneCombustion], sleep },
  });
  const rows = ROOMS_ACROSS * scale;
  const height = SIZE.y + (rows - ROOMS_ACROSS) * PITCH.y;
  for (let y = 0; y < height / 16; y++) for (let x = 0; x < SIZE.x / 16; x++) deck.createChunk({ x, y });
  const all = { min: { x: 0, y: 0 }, max: { x: 1e6, y: 1e6 } };
  deck.editBox({ ...all, classification: 'void' });
  deck.editBox({ min: tileOf(0, 0, 0, 0), max: tileOf(ROOMS_ACROSS, rows, 0, 0), classification: 'solid' });
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < ROOMS_ACROSS; column++) {
      deck.editBox({
        min: tileOf(column, row, 1, 1),
        max: tileOf(column, row, 9, 8),
        classification: 'open',
      });
      if (column > 0) deck.setClassification(tileOf(column, row, 0, 2), 'open');
      if (row > 0) deck.setClassification(tileOf(column, row, 7, 0), 'open');
    }
  }
  const traces = { 'water-vapor': 0.2, argon: 0.3, methane: 0.001, hydrogen: 0.001, helium: 0.001 };
  const air = airMoles({ volume: 1 - (0.503 + carbonDioxide) / 41.571 });
  deck.editBox({ ...all, gases: { ...air, ...traces, 'carbon-dioxide': carbonDioxide } });
  return deck;
}

/** One row of rooms: 295 pieces of pipe in two networks, and 29 devices, or 30 in the first seven rows of a station. */
function fitRow(station: Station, row: number): void {
  const { world } = station;
  const at = (column: number, x: number, y: number): Int3 => tileOf(column, row, x, y);
  const tankOf = (gas: string, moles: number) => {
    const tank = world.createContainer({ volume: 20 });
    tank.addGas({ gas, moles });
    return tank;
  };
  station.layPipe({ layer: 'supply', path: [at(0, 2, 4), at(14, 9, 4)] });
  station.layPipe({ layer: 'waste', path: [at(0, 2, 6), at(14, 8, 6)] });
  for (let index = 0; index < 11; index++) {
    const column = Math.floor((index * 15) / 11);
    station.addDevice(vent, { position: at(column, 3, 4), ports: { pipe: 'supply' } });
    station.addDevice(scrubber, { position: at(column, 7, 6), ports: { pipe: 'waste' } });
  }
  const [supply, waste] = [at(0, 2, 4), at(0, 2, 6)];
  const [first, second] = [tankOf('oxygen', 10_000), tankOf('nitrogen', 30_000)];
  station.addDevice(mixer, {
    position: supply,
    ports: { first, second, outlet: 'supply' },
    settings: { rate: 1000 },
  });
  const returned = tankOf('nitrogen', 0);
  station.addDevice(filter, {
    position: waste,
    ports: { inlet: 'waste', outlet: returned, filtered: tankOf('argon', 0) },
  });
  station.addDevice(pressurePump, { position: supply, ports: { inlet: returned, outlet: 'supply' } });
  station.addDevice(heater, { position: supply, ports: { target: 'supply' } });
  const alarms = [station.addDevice(airAlarm, { position: at(5, 5, 5) }).name];
  station.addDevice(firelock, { position: at(5, 0, 2), settings: { alarms } });
  station.addDevice(firelock, { position: at(6, 0, 2), settings: { alarms } });
  if (row % ROOMS_ACROSS < 7) station.addDevice(door, { name: `door ${row}`, position: at(16, 0, 2) });
}

export function createStation(options: Options): { deck: AtmosSimulation; station: Station; stack: Stack } {
  const deck = createGas(options);
  const station = new Station(deck);
  for (let row = 0; row < ROOMS_ACROSS * (options.scale ?? 1); row++) fitRow(station, row);
  // The room behind the first door has no other way out, so that door splits the station.
  deck.editBox({ min: tileOf(16, 1, 7, 0), classification: 'solid', clearGas: true });
  const members = [
    { name: 'atmos', simulation: deck },
    { name: 'station', simulation: station },
  ];
  return { deck, station, stack: new Stack({ members }) };
}
