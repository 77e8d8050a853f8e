import { expect, it } from 'vitest';
import { draftChangeset } from '../src/table.js';
import { createRepository } from './repository.js';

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
