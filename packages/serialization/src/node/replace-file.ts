import { mkdtemp, open, realpath, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import stubbornFs from 'stubborn-fs';

// The usual libraries do not notice a short write, so on a full disk they would replace a good save with half of one.

/** On Windows a virus scanner or an indexer holds a file for a moment, and a rename then fails with EPERM. */
const RETRY = { timeout: 5000, interval: 100 };

async function syncFolder(path: string): Promise<void> {
  // Windows cannot open a folder.
  if (process.platform === 'win32') return;
  const folder = await open(path, 'r');
  try {
    await folder.sync();
  } catch (error) {
    // Some file systems cannot sync one, and the new file is in place by now.
    if (!['EINVAL', 'ENOTSUP'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  } finally {
    await folder.close();
  }
}

/** Whatever happens to the process or the power, `path` holds all of the old bytes or all of the new. */
export async function replaceFile(path: string, bytes: Uint8Array): Promise<void> {
  // Through a link, so that the link survives.
  const target = await realpath(path).catch(() => path);
  const old = await stat(target).catch(() => undefined);
  if (old && !old.isFile() && !old.isDirectory())
    throw Object.assign(new Error(`${path} is not a regular file`), { code: 'EINVAL', path });
  // Beside the target, because a rename is atomic only within one file system.
  const scratch = await mkdtemp(join(dirname(target), '.orrery-saving-'));
  try {
    const draft = join(scratch, 'draft');
    const file = await open(draft, 'wx');
    try {
      if (old) await file.chmod(old.mode & 0o777);
      await file.writeFile(bytes);
      await file.sync();
    } finally {
      await file.close();
    }
    await stubbornFs.retry.rename(RETRY)(draft, target);
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
  await syncFolder(dirname(target));
}
