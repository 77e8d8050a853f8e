import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureChromium } from '@orrery/chromium';
import { root } from '@orrery/launcher/workspace';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { visit } from '../../src/browser.js';
import { blocksOf } from '../../src/markdown.js';
import { quote, sh, strangersEnv } from '../../src/shell.js';
import { createFolder, createProject, visitServer } from '../project.js';

const INSTALL = 'npm install --prefer-offline --no-audit';
const inCheckout = `npm --prefix=${quote(root)} run -s`;
/** Software rendering is slow, and far slower on a busy machine. */
const patiently = { timeout: 300_000, interval: 200 };

/** For a person to look at. */
function photograph(page, name) {
  const folder = join(root, 'tooling/release/.cache/pictures');
  mkdirSync(folder, { recursive: true });
  return page.screenshot({ path: join(folder, `${name}.png`), timeout: 0 });
}

beforeAll(() => ensureChromium());

describe('the starter, created outside the checkout', () => {
  const folder = createFolder(afterAll, strangersEnv());
  const game = { ...folder, cwd: join(folder.cwd, 'my game') };
  const scoresIn = (page) => expect.poll(() => page.locator('#scores div').allTextContents(), patiently);

  beforeAll(() => folder.run(`${inCheckout} orrery -- create 'my game' && cd 'my game' && ${INSTALL}`));

  it('is under 500 lines', () => {
    const files = ['.', 'src', 'test'].flatMap((inner) =>
      readdirSync(join(game.cwd, inner)).map((name) => join(game.cwd, inner, name)),
    );
    const code = files.filter((file) => /\.(ts|html)$/.test(file)).map((file) => readFileSync(file, 'utf8'));
    expect(code.join('').split('\n').length).toBeLessThan(500);
  });

  it('passes its own test, which fails if the rules turn by three.js', async () => {
    await sh(game, 'npm test');
    const slip = `import { Quaternion, Vector3 } from 'three';
      const facing = (heading: number) => Quat.copy(new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), heading));`;
    const rules = readFileSync(join(game.cwd, 'src/game.ts'), 'utf8');
    folder.write('my game/src/game.ts', slip + rules.replace(' facing,', ''));
    await expect(
      sh(game, 'npm test').finally(() => folder.write('my game/src/game.ts', rules)),
    ).rejects.toThrow('setFromAxisAngle');
  });

  // A client reports a desync on the console, and `visit` fails at any error there.
  it('is played in two tabs with npm run dev', async () => {
    await visitServer(game, 'npm run dev -- --port 0', '#scores div', async (red) => {
      await red.setViewportSize({ width: 640, height: 360 });
      await visit(red.url(), '#scores div', async (blue) => {
        await blue.setViewportSize({ width: 640, height: 360 });
        await scoresIn(red).toEqual(['You: 0', 'Player 2: 0']);
        await red.keyboard.press('Space');
        await scoresIn(blue).toEqual([expect.stringMatching(/^Player 1: [1-9]/), 'You: 0']);
        await blue.keyboard.press('KeyE');
        await blue.keyboard.down('KeyW');
        await scoresIn(red).toContainEqual(expect.stringMatching(/^Player 2: [1-9]/));
        await blue.keyboard.up('KeyW');
        await Promise.all([photograph(red, 'starter-red'), photograph(blue, 'starter-blue')]);
      });
      await scoresIn(red).toHaveLength(1);
    });
  });

  it('builds, and its server hosts a match', async () => {
    await sh(game, 'npm run build');
    expect((await visitServer(game, 'PORT=0 npm start', '#scores div')).text).toBe('You: 0');
  });
});

it("the manual's React Three Fiber example type-checks, and counts each goal once", async ({
  onTestFinished,
}) => {
  const project = createProject(onTestFinished, strangersEnv());
  for (const { file, code } of blocksOf(readFileSync(join(root, 'docs/react.md'), 'utf8')))
    if (file) project.write(file, code);
  project.write(
    'index.html',
    '<!doctype html><div id="root"></div><script type="module" src="/main.tsx"></script>',
  );
  const compilerOptions = {
    module: 'preserve',
    jsx: 'react-jsx',
    strict: true,
    skipLibCheck: true,
    noEmit: true,
  };
  project.write('tsconfig.json', { compilerOptions });
  const others = 'react react-dom @types/react-dom three @react-three/fiber vite typescript';
  await project.run(`${inCheckout} pack -- vendor && ${INSTALL} ./vendor/*.tgz ${others} && npx --no tsc`);
  await visitServer(project, 'npx --no -- vite --port 0', 'h1', async (page) => {
    await page.setViewportSize({ width: 800, height: 500 });
    const heading = () => expect.poll(() => page.locator('h1').textContent(), patiently);
    await heading().not.toBe('Goals: 0');
    await photograph(page, 'fiber');
    await heading().toBe('Goals: 3');
    await page.waitForTimeout(2000);
    await heading().toBe('Goals: 3');
  });
});
