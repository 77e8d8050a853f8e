import { ok } from 'node:assert';
import { type AtmosSimulation, AtmosWorld, realGases } from '@orrery/api';
import { Random } from '@orrery/maths';
import type { Subject } from './cycle.js';

const SIDE = 8;
const ROW = 100;

/** Still air in flat chunks, since 10,000 chunks of 16³ would not fit into one world. */
function addDeck(world: AtmosWorld, chunkCount: number): AtmosSimulation {
  const deck = world.createSimulation({ flat: true, chunkSize: { x: SIDE, y: SIDE } });
  for (let i = 0; i < chunkCount; i++) deck.createChunk({ x: i % ROW, y: Math.floor(i / ROW) });
  const max = { x: SIDE * Math.min(ROW, chunkCount) - 1, y: SIDE * Math.ceil(chunkCount / ROW) - 1 };
  deck.editBox({ min: { x: 0, y: 0 }, max, air: true });
  return deck;
}

function addStirredChunk(world: AtmosWorld): AtmosSimulation {
  const room = world.createSimulation({ chunkSize: { x: 16, y: 16, z: 16 } });
  room.createChunk({ x: 0, y: 0, z: 0 });
  room.editBox({ min: { x: 0, y: 0, z: 0 }, max: { x: 15, y: 15, z: 15 }, air: true });
  const random = Random.create(1);
  const place = (): number => Random.int(random, 0, 16);
  for (let puff = 0; puff < 500; puff++)
    room.addGas({ x: place(), y: place(), z: place() }, { gas: 'oxygen', moles: 20, temperature: 400 });
  return room;
}

const awakeCount = (world: AtmosWorld): number =>
  world.simulations.reduce((count, { awakeChunkCount }) => count + awakeChunkCount, 0);

function settle(world: AtmosWorld): void {
  while (awakeCount(world) > 0) world.tick();
}

function subjectOf(world: AtmosWorld, mostAwake: number, change: () => void = () => {}): Subject {
  return { world, change, check: () => ok(awakeCount(world) >= 1 && awakeCount(world) <= mostAwake) };
}

const createWorld = (): AtmosWorld => new AtmosWorld({ config: { gases: realGases } });

export function stirredChunk(chunkCount: number): Subject {
  const world = createWorld();
  addDeck(world, chunkCount);
  settle(world);
  addStirredChunk(world);
  return subjectOf(world, 1);
}

/** The active part is so small that whatever the resting part costs must show. */
export function puff(chunkCount: number, simulationCount: number = 1): Subject {
  const world = createWorld();
  const [deck] = Array.from({ length: simulationCount }, () => addDeck(world, chunkCount));
  settle(world);
  return subjectOf(world, 4, () =>
    deck!.addGas({ x: 1, y: 1 }, { gas: 'oxygen', moles: 1, temperature: 300 }),
  );
}

/** Portals between still cells of a deck, and one valve from there, which opens. */
export function valve(linkCount: number, isRoomStirred: boolean): Subject {
  const world = createWorld();
  const deck = addDeck(world, 1000);
  const width = SIDE * ROW;
  for (let i = 1; i < linkCount; i++) {
    const [x, y] = [i % width, SIDE + Math.floor(i / width)];
    world.createPortal(deck.getCell({ x, y }), deck.getCell({ x, y: y + 5 * SIDE }));
  }
  settle(world);
  const room = isRoomStirred ? addStirredChunk(world) : addDeck(world, 1);
  const cell = { x: 0, y: 0, z: 0 };
  room.addGas(cell, { gas: 'oxygen', moles: 20, temperature: 300 });
  const portal = world.createPortal(room.getCell(cell), deck.getCell(cell));
  portal.setOpenFraction(0);
  world.tick();
  return subjectOf(world, 5, () => portal.setOpenFraction(1));
}
