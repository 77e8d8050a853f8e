import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { startRedis } from '@orrery/cluster/redis';
import type { Row } from '../../measure.js';
import { Bot, greetingOf } from './bot.js';
import { busyGame, costOfTicks, hollowGame, PLAYERS } from './world.js';

/** All the trials must fit in the half minute that a bot lasts. */
const [TRIALS, SETTLE_SECONDS, TRIAL_SECONDS] = [6, 1.5, 3];
const FIRST_ROOMS = 8;
/** The share of its ticks that counts as full rate. A trial's two readings are each up to a tick off. */
const FULL_RATE = 0.985;

interface Trial {
  readonly rooms: number;
  readonly share: number;
  /** Of the event loop, from 0 to 1. */
  readonly busy: number;
  readonly cpuMilliseconds: number;
  readonly megabytes: number;
  readonly generatorBusy: number;
}

async function readMetrics(url: string): Promise<Record<string, number>> {
  const text = await (await fetch(`${url.replace('ws', 'http')}/metrics`)).text();
  const pairs = [...text.matchAll(/^(\w+) (\S+)$/gm)].map(([, name, value]) => [name, Number(value)]);
  return { ...Object.fromEntries(pairs), seconds: performance.now() / 1000 };
}

async function runTrial(url: string, rooms: readonly (readonly Bot[])[], tickRate: number): Promise<Trial> {
  for (const bots of rooms) {
    for (const bot of bots) bot.setPlaying(true);
    // Real matches do not tick in step.
    await sleep(Math.min(7, 500 / rooms.length));
  }
  await sleep(1000 * SETTLE_SECONDS);
  const [before, generator] = [await readMetrics(url), performance.eventLoopUtilization()];
  await sleep(1000 * TRIAL_SECONDS);
  const after = await readMetrics(url);
  for (const bot of rooms.flat()) bot.setPlaying(false);
  const rise = (name: string): number => after[name]! - before[name]!;
  const roomSeconds = rise('orrery_ticks_total') / tickRate;
  return {
    rooms: rooms.length,
    share: roomSeconds / (rooms.length * rise('seconds')),
    busy: rise('orrery_busy_seconds_total') / rise('seconds'),
    cpuMilliseconds: (1000 * rise('process_cpu_seconds_total')) / roomSeconds,
    megabytes: after.process_resident_memory_bytes! / 1e6,
    generatorBusy: performance.eventLoopUtilization(generator).utilization,
  };
}

/** Adds rooms of four bots to one server process with Redis, for as long as all of them keep their tick rate. */
export async function measureLoad(isHollow: boolean): Promise<Omit<Row, 'name'>> {
  const game = isHollow ? hollowGame() : busyGame();
  const greeting = greetingOf(game);
  const { moduleUrl } = await import('./load-process.js');
  const redis = await startRedis();
  const program = `import(${JSON.stringify(moduleUrl)}).then((module) => module.serve(${isHollow}, '${redis.url}'))`;
  const server = spawn(process.execPath, ['-e', program], { stdio: ['ignore', 'inherit', 'inherit', 'ipc'] });
  const matches = new Map<string, Bot[]>();
  let [best, tooMany, count, botCount] = [undefined as Trial | undefined, Infinity, FIRST_ROOMS, 0];
  try {
    const [url] = await once(server, 'message');
    for (let trial = 0; trial < TRIALS && count !== best?.rooms && count > 0; trial++) {
      while (botCount < count * PLAYERS.length) {
        const bot = new Bot(url, greeting, botCount++);
        const matchId = await bot.seated;
        matches.set(matchId, [...(matches.get(matchId) ?? []), bot]);
      }
      const result = await runTrial(url, [...matches.values()].slice(0, count), greeting[2].rules.tickRate);
      if (result.share >= FULL_RATE) best = result;
      else tooMany = count;
      const halfway = ((best?.rooms ?? 0) + tooMany) / 2;
      count = Math.floor(tooMany < Infinity ? halfway : count * Math.max(1.15, 0.9 / result.busy));
    }
  } finally {
    server.kill('SIGKILL');
    await redis.kill();
  }
  if (!best) throw new Error('no room has kept its tick rate');
  return {
    unit: 'ms of CPU a second for a four-player room in a full process',
    ours: best.cpuMilliseconds,
    baseline: costOfTicks(busyGame()),
    baselineName: "the sample game's ticks alone",
    details: {
      'rooms at full tick rate': best.rooms,
      'rooms that were too many': tooMany < Infinity ? tooMany : 'none that were tried',
      "the server's event loop, % busy": 100 * best.busy,
      "the bots' event loop, % busy": 100 * best.generatorBusy,
      'memory, MB': best.megabytes,
    },
  };
}
