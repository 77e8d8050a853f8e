import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { root } from '@orrery/launcher/workspace';
import { expect, it, onTestFinished } from 'vitest';
import { draftChangeset, findUnannounced, readTable, tablePath } from '../src/table.js';

it('every hash that has changed has a changeset which says so', () => {
  const advice = 'Write one with: npm run update -- hashes "why the results change"';
  expect(findUnannounced(root, readTable(root)), advice).toEqual([]);
});

/** A repository whose table pins `rain` at aaaa. */
function createRepository() {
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
  return { write, pin, commit, unannounced: () => findUnannounced(folder, readTable(folder)) };
}

const announce = (hash) =>
  draftChangeset({ packages: ['@orrery/sand'], reason: 'Rain falls faster.', rows: [['rain', hash]] });

it('a new row needs no changeset, and a changed one does, committed or not', () => {
  const { pin, commit, write, unannounced } = createRepository();
  pin({ rain: 'aaaa', snow: 'ffff' });
  expect(unannounced()).toEqual([]);
  pin({ rain: 'bbbb' });
  expect(unannounced()).toEqual([['rain', 'bbbb']]);
  commit();
  expect(unannounced()).toEqual([['rain', 'bbbb']]);
  write('.changeset/rain.md', announce('bbbb'));
  expect(unannounced()).toEqual([]);
});

it.each([
  ['announces an earlier change', announce('cccc')],
  ['does not say that results change', announce('bbbb').replace('Results change.', '')],
  ['names no package', announce('bbbb').replace("'@orrery/sand': minor\n", '')],
])('a changeset that %s does not count', (_, changeset) => {
  const { pin, write, unannounced } = createRepository();
  pin({ rain: 'bbbb' });
  write('.changeset/rain.md', changeset);
  expect(unannounced()).toEqual([['rain', 'bbbb']]);
});

it('removing a row for a commit does not hide its change', () => {
  const { pin, commit, unannounced } = createRepository();
  pin({});
  commit();
  pin({ rain: 'bbbb' });
  expect(unannounced()).toEqual([['rain', 'bbbb']]);
});

it('a changeset still counts once it has become a changelog entry', () => {
  const { pin, write, unannounced } = createRepository();
  pin({ rain: 'bbbb' });
  write('packages/sand/package.json', '{}');
  write(
    'packages/sand/CHANGELOG.md',
    '## 0.2.0\n\n- Results change. Faster.\n\n  New hashes: `rain` bbbb.\n',
  );
  expect(unannounced()).toEqual([]);
});
