import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { findChromium } from '../src/find.js';
import { ensureChromium } from '../src/install.js';

/** A folder that stands for a machine, with an installer that takes a while and logs each of its runs. */
function bareMachine() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'orrery-machine-')));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const executable = join(folder, 'chromium');
  const script = "setTimeout(() => require('fs').appendFileSync(process.argv[1], 'x'), 300)";
  return {
    folder,
    executable,
    find: async () => (existsSync(executable) ? { executable, driver: undefined } : undefined),
    working: [[process.execPath, '-e', script, executable]],
    failing: [[process.execPath, '-e', "console.error('no route'); process.exit(1)"]],
  };
}

it('installs once, however many ask at the same time', async () => {
  const { executable, find, working } = bareMachine();
  const found = await Promise.all([1, 2, 3].map(() => ensureChromium({ find, installers: [working] })));
  expect(found.map((it) => it.executable)).toEqual([executable, executable, executable]);
  expect(readFileSync(executable, 'utf8')).toBe('x');
});

it('tries the next source when one fails, and throws when all do', async () => {
  const { executable, find, working, failing } = bareMachine();
  await expect(ensureChromium({ find, installers: [failing] })).rejects.toThrow(/need Chromium.*no route/s);
  expect(await ensureChromium({ find, installers: [failing, working] })).toMatchObject({ executable });
});

it('prefers CHROMIUM_PATH, and the SwiftShader beside it', async () => {
  const { folder, executable } = bareMachine();
  const manifest = join(folder, 'vk_swiftshader_icd.json');
  for (const file of [executable, manifest]) writeFileSync(file, '');
  const driver = process.platform === 'linux' ? manifest : undefined;
  expect(await findChromium({ ...process.env, CHROMIUM_PATH: executable })).toEqual({ executable, driver });
});
