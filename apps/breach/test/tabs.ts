import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { ensureChromium } from '@orrery/chromium';
import { chromium } from 'playwright-core';

export const servePath = fileURLToPath(new URL('../dist/serve.js', import.meta.url));

/** Starts the built server on a free loopback port, and a browser without any GPU. */
export async function startTabs(viewport) {
  const server = spawn(process.execPath, [servePath, '--port', '0', '--seed', '1'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [url] = await once(createInterface(server.stdout), 'line');
  const browser = await chromium.launch({
    executablePath: (await ensureChromium()).executable,
    args: [
      '--disable-gpu',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--no-first-run',
    ],
  });
  const errors = [];
  return {
    url,
    errors,
    async open() {
      const page = await browser.newPage({ viewport });
      page.setDefaultTimeout(90_000);
      page.on('pageerror', (error) => errors.push(error.message));
      page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
      await page.goto(url);
      await page.getByText('(you)').waitFor();
      return page;
    },
    async close() {
      await browser.close();
      server.kill();
    },
  };
}
