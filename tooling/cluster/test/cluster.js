import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { createColyseusTransport } from '@orrery/colyseus';
import { joinRecordings, LockstepClient } from '@orrery/lockstep';
import { readSave } from '@orrery/serialization/fs';
import { onTestFailed, onTestFinished, vi } from 'vitest';
import { startRedis } from '../src/redis.js';
import game, { run, stamp } from './game.js';

export const bin = fileURLToPath(new URL('../node_modules/@orrery/cli/dist/bin.js', import.meta.url));
export const gamePath = fileURLToPath(new URL('game.js', import.meta.url));
export const until = (condition) => vi.waitUntil(condition, { timeout: 120_000, interval: 100 });

async function startProcess(redis, folder) {
  const flags = ['--port', '0', '--json', '--max-players', '4', '--max-per-address', '4096'];
  const child = spawn(
    process.execPath,
    [bin, 'serve', '--game', gamePath, '--redis', redis.url, '--record', join(folder, 'replays'), ...flags],
    { env: { ...process.env, TICK_LOG: join(folder, 'ticks') } },
  );
  const exited = once(child, 'exit');
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  onTestFailed(() => console.error(log.replace(/^\w+: player \d \w+s\n/gm, '').slice(-5000)));
  onTestFinished(() => child.kill('SIGKILL'));
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), exited.then(() => [log])]);
  const { url } = JSON.parse(line);
  const countRooms = async () => (await (await fetch(`${url.replace('ws', 'http')}/health`)).json()).rooms;
  return { url, child, exited, countRooms };
}

/** A client that notes whether a hash which it had seen confirmed has ever changed without a word. */
function createPlayer(urls) {
  const client = new LockstepClient({
    game,
    transport: createColyseusTransport(urls),
    reconnectSeconds: 120,
  });
  const player = { client, hashes: new Map(), cards: [], rewinds: 0, surprises: [] };
  let lastTick = -1;
  client.onHash(({ tickCount, hash }) => {
    if (tickCount <= lastTick) player.surprises.push(`tick ${tickCount} came again`);
    player.hashes.set(tickCount, hash);
    lastTick = tickCount;
  });
  client.onRewind(({ toTickCount }) => {
    for (const tick of player.hashes.keys()) if (tick > toTickCount) player.hashes.delete(tick);
    lastTick = toTickCount;
    player.rewinds++;
  });
  client.onDesync(({ tickCount }) => player.surprises.push(`a desync at tick ${tickCount}`));
  return player;
}

/** A Redis, `orrery serve` processes that share it, and players who keep running and stamping cards. */
export async function startCluster(processCount, playerCount) {
  const folder = mkdtempSync(join(tmpdir(), 'orrery-cluster-'));
  const cluster = { folder, redis: await startRedis(), isStamping: true };
  onTestFinished(async () => {
    await cluster.redis.kill();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });
  const servers = await Promise.all(
    Array.from({ length: processCount }, () => startProcess(cluster.redis, folder)),
  );
  const urls = servers.map(({ url }) => url);
  const players = [];
  let [frame, last] = [0, performance.now()];
  const timer = setInterval(() => {
    const seconds = (performance.now() - last) / 1000;
    last += 1000 * seconds;
    for (const [index, { client, cards }] of players.entries()) {
      if (cluster.isStamping && client.player !== undefined && (frame + index) % 20 === 0) {
        client.setInput(run, (cards.length % 3) - 1);
        client.send(stamp, cards.push(cards.length) - 1);
      }
      client.update(seconds);
    }
    frame++;
  }, 50);
  onTestFinished(() => clearInterval(timer));
  // A few at a time, each knowing the processes in another order, as behind a load balancer.
  while (players.length < playerCount) {
    // Those who come at once may open a room each, so the last come singly and fill those.
    const together = playerCount - players.length > 16 ? 4 : 1;
    for (let count = 0; count < together; count++) {
      const first = players.length % urls.length;
      players.push(createPlayer([...urls.slice(first), ...urls.slice(0, first)]));
    }
    await until(() => players.every(({ client }) => client.status !== 'connecting'));
  }
  return Object.assign(cluster, { servers, players });
}

/** Resolves once every player is playing, and has seen this many more seconds of their match. */
export async function playFor({ players }, seconds) {
  const arePlaying = () => {
    for (const { client } of players) if (client.error) throw client.error;
    return players.every(({ client }) => client.status === 'playing');
  };
  const goals = players.map(({ client }) => client.confirmedTickCount + 10 * seconds);
  await until(
    () => arePlaying() && players.every(({ client }, index) => client.confirmedTickCount >= goals[index]),
  );
}

export async function readReplay({ folder }, matchId) {
  const names = readdirSync(join(folder, 'replays')).filter((name) => name.startsWith(matchId));
  const saves = await Promise.all(names.map((name) => readSave(join(folder, 'replays', name))));
  return joinRecordings(saves.map(({ recording }) => recording));
}

/** For each match, the rooms that have ticked it, with a new entry each time that another did. */
export function readTurns({ folder }) {
  const turns = new Map();
  for (const line of readFileSync(join(folder, 'ticks'), 'utf8').trim().split('\n')) {
    const [matchId, roomId] = line.split(' ');
    const rooms = turns.get(matchId) ?? [];
    if (rooms.at(-1) !== roomId) turns.set(matchId, [...rooms, roomId]);
  }
  return turns;
}
