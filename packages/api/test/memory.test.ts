import { Heap } from '@orrery/runtime/engine';
import { expectError } from '@orrery/vitest';
import { afterEach, describe, expect, it } from 'vitest';
import { AtmosWorld } from '../src/index.js';
import { addRoom, at, createWorld, expectBalanced, gases, runTicks } from './rooms.js';

const rate = { type: 'linear', temperature: { from: [0, 1], to: [1, 1] } };
const decay = (from, to) => ({ name: `${from}>${to}`, inputs: { [from]: 1 }, outputs: { [to]: 1 }, rate });

it('a tick allocates nothing, however gas spreads, reacts or crosses links', () => {
  const world = createWorld({ reactions: [decay('nitrogen', 'plasma'), decay('oxygen', 'nitrogen')] });
  const [room, other] = [addRoom(world, { count: 3 }), addRoom(world, { size: at(20, 20, 1) })];
  world.createPortal(room.getCell(at(11)), other.getCell(at(0)));
  room.addGas(at(0), { gas: 'oxygen', moles: 1000 });
  const copy = createWorld();
  copy.restoreCheckpoint(structuredClone(world.captureCheckpoint()));
  for (const each of [world, copy]) {
    const bytes = each.memoryBytes;
    runTicks(each, 30);
    expect([each.memoryBytes, each.simulations[1].getTotals().amounts.plasma > 0n]).toEqual([bytes, true]);
  }
});

it('gases that are registered but unused take no memory, and too many at once are refused', () => {
  const world = new AtmosWorld({
    config: { gases: Array.from({ length: 1000 }, (_, id) => ({ name: `${id}` })) },
  });
  const simulation = world.createSimulation({ chunkSize: at(64, 64, 64) });
  simulation.createChunk(at(0));
  const [hash, bytes] = [world.computeStateHash(), world.memoryBytes];
  const everyGas = Array.from(world.config.gases, ({ id }) => ({ gas: id, moles: 1 }));
  expectError(() => simulation.editBox({ min: at(0), gases: everyGas }), 'limit-exceeded', '2048 MiB');
  expect([world.computeStateHash(), world.memoryBytes, bytes < 2 ** 25]).toEqual([hash, bytes, true]);
});

describe('a world that is full', () => {
  const { MAX_BYTES } = Heap;
  afterEach(() => {
    Heap.MAX_BYTES = MAX_BYTES;
  });

  function fill() {
    Heap.MAX_BYTES = 2 ** 20;
    const world = createWorld();
    const room = addRoom(world, { size: at(16, 16, 1), fill: { oxygen: 5000 } });
    expectError(() => {
      for (;;) room.createChunk(at(room.chunks.length));
    }, 'limit-exceeded');
    return { world, room };
  }

  it('ticks while its gas spreads, and takes a chunk once another has gone', () => {
    const { world, room } = fill();
    runTicks(world, 20);
    expect(room.sample(at(32)).totalMoles).toBeGreaterThan(0);
    room.chunks[5].destroy();
    room.createChunk(at(0, 1));
    world.tick();
    expectBalanced(world);
  });

  it.each([
    ['another gas', (_, room) => room.addGas(at(0), { gas: 'plasma', moles: 1 })],
    [
      'a reaction that makes one',
      (world) => world.setConfig({ gases, reactions: [decay('oxygen', 'plasma')] }),
    ],
  ])('refuses %s when it is asked for', (_, ask) => {
    const { world, room } = fill();
    const hash = world.computeStateHash();
    expectError(() => ask(world, room), 'limit-exceeded');
    expect(world.computeStateHash()).toBe(hash);
    runTicks(world, 5);
  });

  it('refuses a checkpoint whose gases could not spread', () => {
    const source = addRoom(createWorld(), { size: at(16, 16, 1), count: 60 });
    source.editBox({ min: at(0), gases: { oxygen: 1, nitrogen: 1, plasma: 1 } });
    const { world } = fill();
    expectError(() => world.restoreCheckpoint(source.world.captureCheckpoint()), 'limit-exceeded');
    world.tick();
  });

  it('restores into a world that has more gases in play than the checkpoint has room for', () => {
    const { world } = fill();
    const checkpoint = world.captureCheckpoint();
    // The other world has some memory in use, so leave out the last few chunks, which are empty.
    const last = checkpoint.blocks.filter(({ key }) => !/\/(5[5-9]|[6-9]\d),/.test(key));
    const other = addRoom(createWorld(), { size: at(16, 16, 1), fill: { nitrogen: 1, plasma: 1 } });
    other.world.restoreCheckpoint({ ...checkpoint, blocks: last });
    runTicks(other, 3);
    expect(other.getTotals()).toEqual(world.getTotals());
  });
});

it('dispose gives back the memory, though handles are kept', () => {
  const room = addRoom(createWorld(), { count: 50, fill: { oxygen: 1 } });
  const [bytes, [chunk]] = [room.world.memoryBytes, room.chunks];
  room.world.dispose();
  expect([bytes > 0, room.world.memoryBytes, chunk.isAlive]).toEqual([true, 0, false]);
});
