import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '@orrery/launcher/workspace';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { closeBrowser, serveFolder, visit } from '../../src/browser.js';
import { sh, strangersEnv } from '../../src/shell.js';

const site = join(root, '.cache/site');
const sources = readdirSync(join(root, 'docs'), { recursive: true }).filter((name) => name.endsWith('.md'));
const pages = sources.map((name) => name.replace(/README\.md$/, 'index.md').replace(/md$/, 'html'));
const read = (page) => readFileSync(join(site, page), 'utf8');
let server;

beforeAll(async () => {
  await sh({ cwd: root, env: strangersEnv() }, 'npm run docs');
  server = await serveFolder(site, {});
});
afterAll(async () => {
  await closeBrowser();
  server?.stop();
});

it('every link, picture and anchor leads somewhere', () => {
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/ (?:href|src)="([^"]+)"/g)].flatMap(([, address]) => {
      const { host, pathname, hash } = new URL(address, `http://site/${page}`);
      if (host !== 'site') return [];
      const path = decodeURI(pathname);
      if (!existsSync(join(site, path))) return `${page}: ${address}`;
      const file = statSync(join(site, path)).isDirectory() ? join(path, 'index.html') : path;
      return hash.length > 1 && !read(file).includes(` id="${decodeURI(hash.slice(1))}"`)
        ? `${page}: ${address}`
        : [];
    }),
  );
  expect(broken).toEqual([]);
});

it('the contents list every page', () => {
  const contents = readFileSync(join(root, 'docs/README.md'), 'utf8');
  expect(sources.filter((name) => name !== 'README.md' && !contents.includes(`](${name})`))).toEqual([]);
});

it("finds a page by the field's own words", async () => {
  const expected = {
    CCD: 'physics/continuous',
    sensor: 'physics/contacts',
    'shape cast': 'physics/queries',
    AABB: 'physics/queries',
    revolute: 'physics/joints',
    'character controller': 'physics/characters',
    netcode: 'multiplayer',
    'fixed timestep': 'runtime',
  };
  await visit(server.url, 'h1', async (page) => {
    await page.getByRole('button', { name: 'Search' }).click();
    const topResults = () =>
      page.locator('a.result').evaluateAll((all) =>
        all
          .slice(0, 3)
          .map(({ href }) => href)
          .join(),
      );
    for (const [words, wanted] of Object.entries(expected)) {
      await page.getByRole('searchbox').fill(words);
      await expect.poll(topResults, { timeout: 60_000, message: words }).toContain(wanted);
    }
  });
});

it("each guide's scene runs in its page", async () => {
  const guides = pages.filter((page) => read(page).includes('<iframe class="scene"'));
  expect(guides.length).toBeGreaterThanOrEqual(5);
  for (const guide of guides) {
    await visit(new URL(guide, server.url).href, 'h1', async (page) => {
      const viewer = page.frameLocator('iframe.scene').first();
      await viewer.getByRole('button', { name: 'Play', exact: true }).click();
      const tick = async () => Number(await viewer.getByLabel('Tick', { exact: true }).inputValue());
      await expect.poll(tick, { timeout: 120_000, message: guide }).toBeGreaterThan(2);
    });
  }
});

it("no page is wider than a phone's screen, or logs an error", async () => {
  await visit(server.url, 'h1', async (page) => {
    await page.setViewportSize({ width: 375, height: 700 });
    await page.route('**/viewer-app/index.html*', (route) => route.fulfill({ body: '' }));
    for (const name of pages) {
      await page.goto(new URL(name, server.url).href);
      expect(await page.evaluate('document.documentElement.scrollWidth'), name).toBeLessThanOrEqual(375);
    }
  });
});
