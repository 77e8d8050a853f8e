import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { findUnannounced, readTable, tablePath } from '../src/table.js';

/** A repository whose table pins `rain` at aaaa. */
export function createRepository() {
  const folder = mkdtempSync(join(tmpdir(), 'orrery-table-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const git = (...args) =>
    execFileSync(
      'git',
      ['-c', 'user.name=Orrery', '-c', 'user.email=', '-c', 'commit.gpgsign=false', ...args],
      {
        cwd: folder,
        stdio: 'pipe',
      },
    );
  const write = (path, text) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  };
  const pin = (table) => write(tablePath, JSON.stringify(table));
  const commit = () => git('add', '.') && git('commit', '--message=Pin');
  git('init');
  write('.changeset/config.json', '{}');
  pin({ rain: 'aaaa' });
  commit();
  return { folder, write, pin, commit, unannounced: () => findUnannounced(folder, readTable(folder)) };
}
