import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTarGzip } from 'nanotar';
import { expect, test } from 'vitest';
import { bin, createProject } from './orrery.js';

// The game itself is installed and played by `test:release`.

const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));
const NEEDS = {
  lockstep: ['serialization'],
  serialization: ['runtime'],
  maths: [],
  physics: [],
  runtime: [],
  three: [],
  view: [],
  sand: [],
};

async function pack(folder, needs = NEEDS) {
  mkdirSync(folder);
  for (const [name, others] of Object.entries(needs)) {
    const dependencies = Object.fromEntries([
      ...others.map((other) => [`@orrery/${other}`, '^0.0.0']),
      ['zod', '4'],
    ]);
    const data = JSON.stringify({ name: `@orrery/${name}`, dependencies });
    writeFileSync(
      join(folder, `orrery-${name}-0.0.0.tgz`),
      await createTarGzip([{ name: 'package/package.json', data }]),
    );
  }
}

test('a project gets the tarballs that it needs, and those that they need', async () => {
  const { folder, json } = createProject();
  await pack(join(folder, 'packed'));
  const game = json(['create', 'games/My Game!', '--tarballs', 'packed']).folder;
  const { name, dependencies } = readJson(game, 'package.json');
  expect([name, dependencies['@orrery/serialization']]).toEqual([
    'my-game',
    'file:vendor/orrery-serialization-0.0.0.tgz',
  ]);
  expect(readdirSync(join(game, 'vendor'))).toHaveLength(7);
  expect(readdirSync(game)).toEqual(expect.arrayContaining(['.gitignore', 'index.html', 'server.ts', 'src']));
});

test('a folder in use, a missing tarball and a damaged one are refused, and nothing is written', async () => {
  const { folder, orrery } = createProject({ 'notes.txt': 'mine' });
  await pack(join(folder, 'some'), { lockstep: [] });
  const refusal = (line) => {
    const { status, stderr } = orrery(line);
    expect([status, existsSync(join(folder, 'game')), existsSync(join(folder, 'src'))]).toEqual([
      1,
      false,
      false,
    ]);
    return stderr;
  };
  expect(refusal('create . --tarballs some')).toContain('is not empty');
  expect(refusal('create notes.txt --tarballs some')).toContain('notes.txt');
  expect(refusal('create game --tarballs nowhere')).toContain('nowhere');
  expect(refusal('create game --tarballs some')).toContain('0 tarballs of @orrery/maths');
  writeFileSync(join(folder, 'some/orrery-view-0.0.0.tgz'), 'text');
  expect(refusal('create game --tarballs some')).toContain(
    "orrery-view-0.0.0.tgz is not a package's tarball",
  );
});

test('an installed command gives the versions that it came with, or asks for tarballs', () => {
  const { folder } = createProject();
  for (const part of ['dist', 'template'])
    cpSync(join(bin, '../..', part), join(folder, part), { recursive: true });
  const own = readFileSync(join(bin, '../../package.json'), 'utf8');
  const createAt = (version) => {
    const manifest = { ...JSON.parse(own.replaceAll('workspace:^', `^${version}`)), version };
    writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
    return spawnSync(process.execPath, ['dist/bin.js', 'create', 'game'], { cwd: folder, encoding: 'utf8' });
  };
  expect(createAt('0.0.0').stderr).toContain('--tarballs');
  expect(createAt('0.3.0').status).toBe(0);
  const ours = Object.entries(readJson(folder, 'game/package.json').dependencies).filter(([name]) =>
    name.startsWith('@orrery/'),
  );
  expect(ours.map(([, range]) => range)).toEqual(Array(6).fill('^0.3.0'));
});
