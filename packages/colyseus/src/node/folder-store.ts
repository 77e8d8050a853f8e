import { appendFile, mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { invalidArgument, requireName, show } from '@orrery/runtime/engine';
import { replaceFile } from '@orrery/serialization/internal';
import lockfile from 'proper-lockfile';
import { KEEP_SECONDS, type Lease, type MatchStore } from './store.js';

// A match is a folder of `lease`, `saved` and `log`. Only `saved` is flushed to the disk, so the rest survives the
// death of a process, but a power cut may take the log's end.

interface Holder {
  /** Empty for a match that is over. */
  readonly owner: string;
  readonly until: number;
  readonly listing: string;
}

/** A lock that a killed process has left is taken over after this many milliseconds. */
const LOCKING = { realpath: false, stale: 5000, retries: { retries: 200, factor: 1, minTimeout: 50 } };
const MATCH_ID = /^[0-9a-f]{32}$/;

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}

async function readHolder(path: string): Promise<Holder | undefined> {
  const text = await readFile(join(path, 'lease'), 'utf8').catch(unlessMissing);
  // A power cut can leave it empty.
  return text === undefined
    ? undefined
    : text
      ? JSON.parse(text)
      : { owner: 'nobody', until: 0, listing: '{}' };
}

async function renew(path: string, { owner, seconds }: Lease, listing: string): Promise<void> {
  const holder: Holder = { owner, until: Date.now() + 1000 * seconds, listing };
  await writeFile(join(path, 'lease.new'), JSON.stringify(holder));
  await rename(join(path, 'lease.new'), join(path, 'lease'));
}

async function removeOldMatches(folder: string): Promise<void> {
  for (const name of (await readdir(folder)).filter((each) => MATCH_ID.test(each))) {
    const changed = (await stat(join(folder, name)).catch(unlessMissing))?.mtimeMs ?? Infinity;
    if (changed < Date.now() - 1000 * KEEP_SECONDS)
      await rm(join(folder, name), { recursive: true, force: true });
  }
}

/** Keeps matches in a folder, for one process and the one that replaces it. */
export function createFolderStore(folder: string): MatchStore {
  requireName('createFolderStore', 'the folder', folder);
  let sweptAt = Date.now();

  async function withMatch<Result>(
    { matchId }: Lease,
    work: (path: string, holder: Holder | undefined) => Promise<Result>,
  ): Promise<Result> {
    if (!MATCH_ID.test(matchId)) throw invalidArgument('MatchStore', `${show(matchId)} is not a match's id.`);
    const path = join(folder, matchId);
    await mkdir(folder, { recursive: true });
    // A lock that is lost, because this process stood still, shows as a failed release.
    const release = await lockfile.lock(path, { ...LOCKING, onCompromised() {} });
    try {
      return await work(path, await readHolder(path));
    } finally {
      await release();
    }
  }

  return {
    claim: (lease) =>
      withMatch(lease, async (path, holder) => {
        if (!holder?.owner) return { status: 'gone' };
        const { owner, until, listing } = holder;
        if (owner !== lease.owner && until > Date.now()) return { status: 'held', owner };
        await renew(path, lease, listing);
        const [saved, log] = [await readFile(join(path, 'saved')), await readFile(join(path, 'log'), 'utf8')];
        return { status: 'claimed', saved, log, listing };
      }),
    write: (lease, { saved, log, listing }) =>
      withMatch(lease, async (path, holder) => {
        if (holder && holder.owner !== lease.owner) return 'fenced';
        if (!holder && !saved) return 'missing';
        if (saved) {
          // The seats' keys are in it.
          await mkdir(path, { recursive: true, mode: 0o700 });
          await replaceFile(join(path, 'saved'), saved);
        }
        await (saved ? writeFile : appendFile)(join(path, 'log'), log);
        await renew(path, lease, listing);
        return 'written';
      }),
    async end(lease) {
      await withMatch(lease, async (path, holder) => {
        if (holder?.owner !== lease.owner) return;
        await renew(path, { ...lease, owner: '' }, '{}');
        for (const name of ['saved', 'log']) await rm(join(path, name), { force: true });
      });
      if (Date.now() - sweptAt < 60_000) return;
      sweptAt = Date.now();
      await removeOldMatches(folder);
    },
  };
}
