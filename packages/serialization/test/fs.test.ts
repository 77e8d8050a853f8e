import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';
import { readSave, readSaveInfo, writeSave } from '../src/fs.js';
import { checkpointOf, record } from './samples.js';

function createFolder() {
  const folder = fs.mkdtempSync(join(tmpdir(), 'orrery-saves-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

it('writes and reads by path or URL, and leaves nothing else behind', async () => {
  const folder = createFolder();
  const path = join(folder, 'Spielstand ä.ORRERY');
  await writeSave(pathToFileURL(path), record(), { metadata: 'first' });
  expect((await readSave(path)).recording).toEqual(record());
  expect(fs.readdirSync(folder)).toEqual(['Spielstand ä.ORRERY']);

  fs.truncateSync(path, fs.statSync(path).size - 9);
  expect(await readSaveInfo(path)).toMatchObject({ kind: 'replay', metadata: 'first' });
  await expect(readSave(path)).rejects.toMatchObject({
    code: 'damaged-file',
    message: expect.stringContaining(`${path}: the file is damaged: it is cut short`),
  });
});

it('keeps the last of overlapping writes, a link, and the permissions', async () => {
  const folder = createFolder();
  const [path, link] = [join(folder, 'save'), join(folder, 'latest')];
  fs.writeFileSync(path, 'old', { mode: 0o600 });
  fs.symlinkSync(path, link);
  const large = checkpointOf(Uint32Array.from({ length: 2 ** 18 }, (_, i) => Math.imul(i, i * 0x9e3779b1)));
  await Promise.all([writeSave(link, large), writeSave(link, checkpointOf('last'))]);
  expect((await readSave(path)).checkpoint.header).toBe('last');
  expect([fs.lstatSync(link).isSymbolicLink(), fs.statSync(path).mode & 0o777]).toEqual([true, 0o600]);
});

it('leaves everything as it was when a write fails', async () => {
  const folder = createFolder();
  await writeSave(join(folder, 'save'), checkpointOf('old'));
  fs.mkdirSync(join(folder, 'folder'));
  await expect(writeSave(join(folder, 'save'), checkpointOf(Number.NaN))).rejects.toThrow('is NaN');
  await expect(writeSave(join(folder, 'folder'), checkpointOf('new'))).rejects.toMatchObject({
    code: 'EISDIR',
  });
  await expect(readSave(join(folder, 'none'))).rejects.toMatchObject({ code: 'ENOENT' });
  expect(fs.readdirSync(folder).sort()).toEqual(['folder', 'save']);
  expect((await readSave(join(folder, 'save'))).checkpoint.header).toBe('old');
});

it.each([
  ['half-way through the bytes', 'writeFile', 'old'],
  ['before they are synced', 'sync', 'old'],
  ['never', 'nothing', 'new'],
])('leaves a whole file when the process is killed %s', async (_, method, expected) => {
  const path = join(createFolder(), 'save');
  await writeSave(path, checkpointOf('old'));
  const script = `
    import { open } from 'node:fs/promises';
    import { writeSave } from ${JSON.stringify(new URL('../dist/fs.js', import.meta.url))};
    const probe = await open(process.argv[1]);
    Object.getPrototypeOf(probe).${method} = async function (bytes) {
      if (bytes) await this.write(bytes.subarray(0, bytes.length >> 1));
      process.kill(process.pid, 'SIGKILL');
    };
    await probe.close();
    await writeSave(process.argv[1], ${JSON.stringify(checkpointOf('new'))});`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', script, path], { stdio: 'inherit' });
  expect(await once(child, 'exit')).toEqual(expected === 'old' ? [null, 'SIGKILL'] : [0, null]);
  expect((await readSave(path)).checkpoint.header).toBe(expected);
});

/** Saves over an old file in another process, and gives what it printed and what the file then holds. */
async function saveInChild(prelude, launch = (node) => node) {
  const path = join(createFolder(), 'save');
  await writeSave(path, checkpointOf('old'));
  const script = `
    import fs from 'node:fs';
    import { randomBytes } from 'node:crypto';
    ${prelude}
    const { writeSave } = await import(${JSON.stringify(new URL('../dist/fs.js', import.meta.url))});
    await writeSave(process.argv[1], ${JSON.stringify(checkpointOf('new'))}, { metadata: randomBytes(1e5) })
      .catch((error) => console.log(error.code));`;
  const [program, ...args] = launch([process.execPath, '--input-type=module', '-e', script, path]);
  return [execFileSync(program, args, { encoding: 'utf8' }).trim(), (await readSave(path)).checkpoint.header];
}

it('tries again when a rename fails with EPERM for a while', async () => {
  const prelude = `
    const { rename } = fs;
    let tries = 0;
    fs.rename = (from, to, done) =>
      ++tries > 3 ? rename(from, to, done) : done(Object.assign(new Error(), { code: 'EPERM' }));
    process.on('exit', () => console.log(tries));`;
  expect(await saveInChild(prelude)).toEqual(['4', 'new']);
});

it.skipIf(process.platform === 'win32')('keeps the old file when the new one does not fit', async () => {
  const withQuota = (node) => ['sh', '-c', 'ulimit -f 8 && exec "$@"', 'sh', ...node];
  expect(await saveInChild('', withQuota)).toEqual(['EFBIG', 'old']);
});
