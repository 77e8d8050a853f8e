import type { Cluster, Redis } from 'ioredis';
import { KEEP_SECONDS, type Lease, type MatchStore } from './store.js';

// A match is a hash and a log. Leases go by the clock of Redis, so those of the processes need not agree. The owner
// of a match that is over is the empty string.

const PRELUDE = `
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local owner = redis.call('HGET', KEYS[1], 'owner')
local function renew()
  redis.call('HSET', KEYS[1], 'owner', ARGV[1], 'until', now + ARGV[2])
  redis.call('EXPIRE', KEYS[1], ${KEEP_SECONDS})
  redis.call('EXPIRE', KEYS[2], ${KEEP_SECONDS})
end`;

const scripts = {
  orreryClaim: `
if not owner or owner == '' then return {'gone'} end
local match = redis.call('HMGET', KEYS[1], 'until', 'saved', 'listing')
if owner ~= ARGV[1] and tonumber(match[1]) > now then return {'held', owner} end
renew()
return {'claimed', match[2], match[3], redis.call('GET', KEYS[2]) or ''}`,
  orreryWrite: `
if owner and owner ~= ARGV[1] then return 'fenced' end
if ARGV[3] ~= '' then
  redis.call('HSET', KEYS[1], 'saved', ARGV[3])
  redis.call('DEL', KEYS[2])
elseif not owner then
  return 'missing'
end
redis.call('HSET', KEYS[1], 'listing', ARGV[4])
redis.call('APPEND', KEYS[2], ARGV[5])
renew()
return 'written'`,
  orreryEnd: `
if owner ~= ARGV[1] then return end
redis.call('DEL', KEYS[1], KEYS[2])
redis.call('HSET', KEYS[1], 'owner', '')
redis.call('EXPIRE', KEYS[1], ${KEEP_SECONDS})`,
};

type Call<Result> = (...args: (string | number | Buffer)[]) => Promise<Result>;

interface Commands {
  readonly orreryClaimBuffer: Call<Buffer[]>;
  readonly orreryWrite: Call<'written' | 'fenced' | 'missing'>;
  readonly orreryEnd: Call<null>;
}

/** The braces keep both keys on one node of a Redis Cluster. */
function argumentsOf({ matchId, owner, seconds }: Lease): (string | number)[] {
  return [`orrery:{${matchId}}`, `orrery:{${matchId}}:log`, owner, Math.ceil(1000 * seconds)];
}

/** Keeps matches in Redis, for any number of processes. The connection, from `ioredis`, stays yours to close. */
export function createRedisStore(redis: Redis | Cluster): MatchStore {
  for (const [name, lua] of Object.entries(scripts))
    redis.defineCommand(name, { numberOfKeys: 2, lua: PRELUDE + lua });
  const commands = redis as unknown as Commands;
  return {
    async claim(lease) {
      const [status, first, listing, log] = await commands.orreryClaimBuffer(...argumentsOf(lease));
      if (String(status) === 'gone') return { status: 'gone' };
      if (String(status) === 'held') return { status: 'held', owner: String(first) };
      return { status: 'claimed', saved: first!, listing: String(listing), log: String(log) };
    },
    write: (lease, { saved, listing, log }) =>
      commands.orreryWrite(...argumentsOf(lease), saved ? Buffer.from(saved) : '', listing, log),
    async end(lease) {
      await commands.orreryEnd(...argumentsOf(lease));
    },
  };
}
