import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { launchChromium } from '@orrery/chromium';
import { decode } from 'fast-png';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { bin, createProject } from './orrery.js';

/** Starts `orrery view` on a free port for one test, in a folder of files. */
export async function startView(args = [], files = {}) {
  const project = createProject(files);
  const child = spawn(process.execPath, [bin, 'view', '--port', '0', ...args], { cwd: project.folder });
  onTestFinished(() => void child.kill());
  const [line] = await Promise.race([once(child.stdout, 'data'), once(child, 'exit')]);
  return { ...project, url: /http\S+/.exec(String(line))[0] };
}

/** Shares one Chromium between a file's tests, and returns the function that opens the viewer as a user would. */
export function useViewer() {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  return async function openViewer(args = [], { files, beforeLoad } = {}) {
    const project = await startView(args, files);
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    const errors = [];
    page.setDefaultTimeout(120_000);
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    page.on('pageerror', (error) => errors.push(error.message));
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    await beforeLoad?.(page);
    await page.goto(project.url);
    await page.getByRole('main').waitFor();
    const user = createUser(page, project);
    await user.idle();
    return user;
  };
}

function createUser(page, project) {
  const idle = () => page.evaluate('viewer.whenIdle()');
  const thenIdle =
    (act) =>
    async (...args) => {
      await act(...args);
      await idle();
    };
  const field = (name) => page.getByLabel(name, { exact: true });
  const stage = () => page.locator('.canvas:not([hidden])').boundingBox();
  const hover = thenIdle(({ x, y }) => page.mouse.move(x, y));
  const click = thenIdle((name, role = 'button') => page.getByRole(role, { name, exact: true }).click());

  return {
    ...project,
    page,
    idle,
    field,
    hover,
    click,
    reload: thenIdle(async () => {
      await page.reload();
      await page.getByRole('main').waitFor();
    }),
    press: thenIdle((key) => page.keyboard.press(key)),
    choose: thenIdle((name, label) => field(name).selectOption({ label })),
    /** Fills a field or moves a slider. */
    type: thenIdle(async (name, value) => {
      await field(name).fill(String(value));
      await field(name).blur();
    }),
    tap: thenIdle(({ x, y }) => page.mouse.click(x, y)),
    drag: thenIdle(async (from, to, button = 'left') => {
      await page.mouse.move(from.x, from.y);
      await page.mouse.down({ button });
      await page.mouse.move(to.x, to.y);
      await page.mouse.up({ button });
    }),
    /** Reads the world as a script would. */
    run: (request) => page.evaluate((given) => viewer.run(given), request),
    tick: async () => Number(await field('Tick').inputValue()),

    async center() {
      const { x, y, width, height } = await stage();
      return { x: x + width / 2, y: y + height / 2 };
    },

    /** Steers by the read-out to a voxel of a level view, in which it is from 7 to 25 pixels wide. */
    async find(x, y) {
      const point = await this.center();
      for (let step = 0, gain = 7; step < 12; step++, gain = 6) {
        await hover(point);
        const [column, row] = (await field('Under the pointer').getByRole('heading').innerText())
          .replaceAll('−', '-')
          .match(/-?\d+/g)
          .map(Number);
        if (column === x && row === y) return point;
        point.x += gain * (x - column);
        point.y += gain * (y - row);
      }
      throw new Error(`The pointer did not reach ${x},${y}.`);
    },

    /** The red, green and blue of each pixel of the view, or of a `clip` of the page. */
    async pixels(clip) {
      const { data, channels } = decode(await page.screenshot({ clip: clip ?? (await stage()) }));
      return Array.from({ length: data.length / channels }, (_, at) => [
        ...data.subarray(channels * at, channels * at + 3),
      ]);
    },

    /** Clicks a button that downloads, and gives the file's name in the project's folder. */
    async download(name) {
      const [download] = await Promise.all([page.waitForEvent('download'), click(name)]);
      await download.saveAs(join(project.folder, download.suggestedFilename()));
      return download.suggestedFilename();
    },

    async open(...paths) {
      const [chooser] = await Promise.all([page.waitForEvent('filechooser'), click('Open…')]);
      await chooser.setFiles(paths.map((path) => join(project.folder, path)));
      await idle();
    },
  };
}
