import { Random } from '@orrery/maths';
import { describe, expect, it } from 'vitest';
import { gasConstant } from '../src/index.js';
import { addRoom, at, createWorld } from './rooms.js';

/** 12 by 4 voxels in three chunks, with a wall at x = 5 and a doorway in it at y = 1. */
function twoRooms() {
  const deck = addRoom(createWorld(), { count: 3, fill: { oxygen: 10 } });
  deck.editBox({ min: at(5), max: at(5, 3), classification: 'solid', clearGas: true });
  deck.setClassification(at(5, 1), 'open');
  deck.setBarrier(at(5, 1), '+x', { open: 0.001 });
  return deck;
}

const volumesOf = (deck) => deck.rooms.list().map((room) => room.volume);

describe('rooms', () => {
  it('are divided by walls and by shut barriers, and measure their gas', () => {
    const deck = twoRooms();
    expect(volumesOf(deck)).toEqual([21, 24]);
    const room = deck.rooms.at(at(2, 2));
    expect([room.anchor, room.isOpenToSpace, deck.rooms.at(at(5))]).toEqual([at(0), false, undefined]);
    const gas = room.measure();
    expect(gas.moles).toEqual({ oxygen: 200, nitrogen: 0, plasma: 0 });
    expect(gas.temperature).toBeCloseTo(300, 3);
    expect(gas.pressure).toBeCloseTo((200 * gasConstant * 300) / 21, 1);
  });

  it('report merges, breaches, splits and seals at the end of the tick', () => {
    const deck = twoRooms();
    const events = [];
    const volumes = (rooms) => rooms.map(({ volume }) => volume).join('+');
    deck.rooms.onChange(({ type, before, after }) =>
      events.push(`${type} ${volumes(before)} ${volumes(after)}`),
    );
    const after = (change) => {
      change();
      deck.tick();
      return events.splice(0);
    };
    const start = deck.world.captureCheckpoint();
    expect(after(() => deck.setBarrier(at(5, 1), '+x', { open: 1 }))).toEqual(['merge 21+24 45']);
    expect(after(() => deck.setClassification(at(11, 3), 'void'))).toEqual(['breach 45 44']);
    expect(deck.rooms.at(at(0)).getOpenings()).toEqual([
      { position: at(11, 2), face: '+y' },
      { position: at(10, 3), face: '+x' },
    ]);
    expect(after(() => deck.setBarrier(at(5, 1), '+x', { open: 0 }))).toEqual([
      'split 44 21+23',
      'seal 44 21',
    ]);
    expect(after(() => deck.world.restoreCheckpoint(start))).toEqual([]);
    expect(deck.rooms.list().map((room) => room.isOpenToSpace)).toEqual([false, false]);
  });

  it('keep their handles through changes nearby, until they are taken in', () => {
    const deck = twoRooms();
    const [small, large] = deck.rooms.list();
    deck.setClassification(at(4, 3), 'solid');
    expect([small.volume, deck.rooms.at(at(0)) === small]).toEqual([20, true]);
    deck.removeBarrier(at(5, 1), '+x');
    expect([small.isAlive, large.isAlive].sort()).toEqual([false, true]);
    expect(() => small.volume + large.volume).toThrow(expect.objectContaining({ code: 'stale-handle' }));
  });

  const steps = {
    '-x': at(-1),
    '+x': at(1),
    '-y': at(0, -1),
    '+y': at(0, 1),
    '-z': at(0, 0, -1),
    '+z': at(0, 0, 1),
  };

  /** By a plain flood fill. */
  function findRooms(deck, cells) {
    const kindAt = (cell) =>
      deck.outside.has(cell) ? 'void' : (deck.sample(cell)?.classification ?? 'solid');
    const seen = new Set();
    return cells.flatMap((anchor) => {
      if (kindAt(anchor) !== 'open' || seen.has(JSON.stringify(anchor))) return [];
      const found = [anchor];
      let openings = 0;
      seen.add(JSON.stringify(anchor));
      for (const cell of found) {
        for (const [face, { x, y, z }] of Object.entries(steps)) {
          const next = at(cell.x + x, cell.y + y, cell.z + z);
          if ((deck.getBarrier(cell, face)?.open ?? 1) < 0.1 || seen.has(JSON.stringify(next))) continue;
          if (kindAt(next) === 'void') openings++;
          if (kindAt(next) === 'open') seen.add(JSON.stringify(found[found.push(next) - 1]));
        }
      }
      return [[anchor, found.length, openings, openings > 0]];
    });
  }

  it.each([at(1, 1, 1), at(2, 3, 1), at(3, 2, 2)])(
    'agree with a flood fill after random edits and rewinds, in chunks of %o',
    (size) => {
      const random = Random.create(size.x);
      const pick = (list) => list[Random.int(random, 0, list.length)];
      const deck = createWorld().createSimulation({ chunkSize: size });
      const cells = Array.from({ length: 72 }, (_, i) =>
        at(i % 6, Math.floor(i / 6) % 6, Math.floor(i / 36)),
      );
      const chunkOf = ({ x, y, z }) =>
        at(Math.floor(x / size.x), Math.floor(y / size.y), Math.floor(z / size.z));
      const ensure = (cell) => deck.getChunk(chunkOf(cell)) ?? deck.createChunk(chunkOf(cell));
      cells.forEach(ensure);
      deck.rooms.onChange(() => {});
      const saved = [deck.world.captureCheckpoint()];
      const edits = [
        ...['solid', 'solid', 'solid', 'solid', 'open', 'open'].map(
          (kind) => (cell) => deck.setClassification(cell, kind),
        ),
        ...[0, 0, 0, 0.5].map((open) => (cell) => deck.setBarrier(cell, pick(['+x', '+y', '+z']), { open })),
        (cell) => deck.setClassification(cell, pick(['void', 'solid', 'open'])),
        (cell) => deck.outside.fill({ min: cell, air: true }),
        (cell) => pick([0, 0, 1]) && ensure(cell).destroy(),
        () => saved.push(deck.world.captureCheckpoint()),
        () => pick([0, 1]) && deck.world.restoreCheckpoint(pick(saved.slice(-3))),
      ];
      let most = 0;
      for (let round = 0; round < 150; round++) {
        for (let count = pick([1, 1, 5]); count > 0; count--) {
          const cell = pick(cells);
          ensure(cell);
          pick(edits)(cell);
        }
        const rooms = deck.rooms.list();
        expect(
          rooms.map((room) => [
            room.anchor,
            room.getVoxels().length,
            room.getOpenings().length,
            room.isOpenToSpace,
          ]),
        ).toEqual(findRooms(deck, cells));
        for (const room of rooms) expect(room.voxelCount).toBe(room.getVoxels().length);
        most = Math.max(most, rooms.length);
      }
      expect(most).toBeGreaterThan(3);
    },
  );
});
