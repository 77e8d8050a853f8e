import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { ensureChromium } from '@orrery/chromium';
import { chromium } from 'playwright-core';
import { onTestFinished } from 'vitest';

export const servePath = fileURLToPath(new URL('../dist/serve.js', import.meta.url));

/** The built server, on loopback. */
export async function startServer(port = 0) {
  const server = spawn(process.execPath, [servePath, '--port', String(port), '--seed', '1'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exited = once(server, 'exit');
  const [url] = await once(createInterface(server.stdout), 'line');
  return { url, kill: () => server.kill('SIGKILL') && exited };
}

/** A browser without any GPU, in which the name `station.test` leads to loopback. */
export async function startTabs(viewport) {
  const browser = await chromium.launch({
    executablePath: (await ensureChromium()).executable,
    // Playwright turns off the cache from which Back revives a page.
    ignoreDefaultArgs: ['--disable-back-forward-cache'],
    args: [
      '--disable-gpu',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--no-first-run',
      '--no-proxy-server',
      '--host-resolver-rules=MAP station.test 127.0.0.1',
    ],
  });
  const errors = [];
  return {
    errors,
    async open(url, prepare) {
      const page = await browser.newPage({ viewport });
      onTestFinished(() => page.close());
      page.setDefaultTimeout(90_000);
      page.on('pageerror', (error) => errors.push(error.message));
      page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
      await prepare?.(page);
      await page.goto(url);
      await page.getByText('(you)').waitFor();
      return page;
    },
    close: () => browser.close(),
  };
}
