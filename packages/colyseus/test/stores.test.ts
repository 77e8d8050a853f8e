import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join as joinPath } from 'node:path';
import { createFolderStore } from '@orrery/colyseus/node';
import { joinRecordings } from '@orrery/lockstep';
import { replay } from '@orrery/runtime';
import { readSave } from '@orrery/serialization/fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { boardOf, game, join, serve, until, write } from './game.js';
import { expectStoreContract } from './store-contract.js';

function createFolder() {
  const folder = mkdtempSync(joinPath(tmpdir(), 'orrery-store-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

const quick = { flushSeconds: 0.05, leaseSeconds: 0.5 };

it('a folder keeps the contract of a store', () => expectStoreContract(createFolderStore(createFolder())));

it('a match outlives a restart with its seats, its lock and every tick, and its replay is whole', async () => {
  const [store, record] = [createFolderStore(createFolder()), createFolder()];
  const first = await serve({
    store,
    record,
    onRoomOpen: (room, _id, host) => room.onPresence(() => host.lock()),
  });
  const a = await join(first.url);
  const onRewind = vi.fn();
  a.onRewind(onRewind);
  a.send(write, 'before');
  await until(() => boardOf(a).notes.length === 1);
  await first.close();
  a.send(write, 'meanwhile');
  const second = await serve({ store, record, port: Number(new URL(first.url).port) });
  await until(() => boardOf(a).notes.length === 2);
  expect([boardOf(a), onRewind.mock.calls]).toMatchObject([
    { notes: ['before', 'meanwhile'], joins: [[0, null]] },
    [],
  ]);
  const { matchId } = a;
  expect((await join(second.url, { matchId })).error.code).toBe('room-full');
  a.dispose();
  await until(() => second.rooms.size === 0);
  expect((await join(second.url, { matchId })).error.code).toBe('match-gone');
  const saves = await Promise.all(readdirSync(record).map((name) => readSave(joinPath(record, name))));
  const copy = game.start();
  replay(copy, joinRecordings(saves.map(({ recording }) => recording)));
  expect([saves.length, boardOf({ simulation: copy }).notes]).toEqual([2, ['before', 'meanwhile']]);
});

it('with no store, a stop ends the match and says so', async () => {
  const server = await serve();
  const a = await join(server.url);
  await server.close();
  await until(() => a.error);
  expect(a.error.code).toBe('room-closed');
});

it('a room stops ticking when it cannot renew its lease, and goes on when it can', async () => {
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const folder = createFolderStore(createFolder());
  let [failures, host] = [-1, undefined];
  const write = (...args) =>
    failures >= 0 && ++failures ? Promise.reject(new Error('away')) : folder.write(...args);
  const { url } = await serve({
    ...quick,
    store: { ...folder, write },
    onRoomOpen: (...args) => ([, , host] = args),
  });
  const a = await join(url);
  failures = 0;
  await until(() => host.isWaitingForStore);
  const [{ tickCount }, seen] = [host.lockstep, failures];
  await until(() => failures > seen + 20);
  expect([host.lockstep.tickCount, a.status, logged.mock.calls.length]).toEqual([tickCount, 'playing', 1]);
  failures = -1;
  await until(() => a.confirmedTickCount > tickCount + 5);
});

it('a room that has been fenced off lets its clients go, and they are told of the ticks that it alone had', async () => {
  const folder = createFolderStore(createFolder());
  let isCutOff = false;
  const write = async (...args) => {
    await until(() => !isCutOff);
    return folder.write(...args);
  };
  const rooms = [];
  const { url } = await serve({
    ...quick,
    leaseSeconds: 2,
    store: { ...folder, write },
    onRoomOpen: (room) => rooms.push(room),
  });
  const a = await join(url);
  const onRewind = vi.fn();
  a.onRewind(onRewind);
  await until(() => a.confirmedTickCount > 3);
  isCutOff = true;
  await until(
    async () =>
      (await folder.claim({ matchId: a.matchId, owner: 'another', seconds: 0 })).status === 'claimed',
  );
  const { tickCount } = rooms[0];
  isCutOff = false;
  await until(() => a.confirmedTickCount > tickCount + 5);
  expect([rooms[0].isDisposed, rooms[0].tickCount, rooms.length, a.player]).toEqual([true, tickCount, 2, 0]);
  expect(onRewind.mock.calls).toEqual([
    [{ fromTickCount: tickCount, toTickCount: expect.toSatisfy((tick) => tick < tickCount) }],
  ]);
});
