import { spawnSync } from 'node:child_process';
import { afterAll, expect, it } from 'vitest';
import { servePath, startServer, startTabs } from './tabs.js';

const tabs = await startTabs({ width: 640, height: 360 });
const server = await startServer();
afterAll(() => Promise.all([tabs.close(), server.kill()]));

/** The mean brightness of a patch of the bridge's floor, on the canvas. */
function brightnessOfBridge() {
  const { y, width, height } = document.querySelector('main').getBoundingClientRect();
  const tile = Math.floor(Math.min(width / 37, height / 17));
  const patch = [width / 2 + 13.6 * tile, y + height / 2 + 1.4 * tile, tile, 0.7 * tile];
  const { data } = document
    .querySelector('canvas')
    .getContext('2d')
    .getImageData(...patch);
  return data.reduce((sum, value, index) => (index % 4 === 3 ? sum : sum + value), 0) / (0.75 * data.length);
}

it('lets a second tab join, walk through a door and blow a hole that the first sees', async () => {
  const first = await tabs.open(server.url);
  const second = await tabs.open(server.url);
  expect(await second.locator('#crew li').allInnerTexts()).toEqual([
    expect.stringMatching(/Amber$/),
    expect.stringContaining('Cyan (you)'),
  ]);
  const brightness = await first.evaluate(brightnessOfBridge);

  // However slow the machine, a key that came too early is simply pressed again.
  const pressUntil = (key, locator) =>
    expect
      .poll(async () => (await locator.count()) > 0 || second.keyboard.press(key), {
        interval: 1000,
        timeout: 90_000,
      })
      .toBe(true);
  await second.keyboard.down('KeyD');
  await pressUntil('KeyE', first.locator('#crew li', { hasText: 'Bridge' }));
  await second.waitForTimeout(700);
  await pressUntil('KeyQ', first.getByText('Bridge: hull breach'));
  await expect
    .poll(() => first.evaluate(brightnessOfBridge), { timeout: 90_000 })
    .toBeLessThan(0.8 * brightness);

  expect(tabs.errors).toEqual([]);
});

it('serves only its page, on loopback, and explains a bad or busy port', async () => {
  const { hostname, port } = new URL(server.url);
  expect(hostname).toBe('127.0.0.1');
  expect((await fetch(`${server.url}serve.js`)).status).toBe(404);
  const serve = (value) => spawnSync(process.execPath, [servePath, '--port', value], { encoding: 'utf8' });
  expect(serve('many')).toMatchObject({ status: 2, stderr: expect.stringContaining('whole number') });
  expect(serve(port)).toMatchObject({ status: 1, stderr: expect.stringContaining('already in use') });
});
