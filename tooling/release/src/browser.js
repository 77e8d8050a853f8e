import { once } from 'node:events';
import { createServer } from 'node:http';
import { launchChromium } from '@orrery/chromium';
import sirv from 'sirv';

/** @typedef {Awaited<ReturnType<Awaited<ReturnType<typeof launchChromium>>['newPage']>>} Page */

/** @type {ReturnType<typeof launchChromium> | undefined} */
let browser;

/**
 * A whole content-security policy: the page's own origin, and `extra` directives such as `worker-src blob:`.
 * @param {string} extra
 * @returns {string}
 */
export function policyWith(extra) {
  const directives = extra.split('; ').filter(Boolean);
  return ["default-src 'self'", ...directives.map((directive) => directive.replace(' ', " 'self' "))].join(
    '; ',
  );
}

/**
 * @param {string} folder
 * @param {Record<string, string>} headers
 * @returns {Promise<{ url: string, stop(): void }>}
 */
export async function serveFolder(folder, headers) {
  const files = sirv(folder, { dev: true });
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    if (request.url === '/favicon.ico') response.writeHead(204).end();
    else files(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}/`, stop: () => void server.close().closeAllConnections() };
}

/**
 * Opens a page and waits for an element. It throws at the first uncaught error, failed request or refusal by the
 * content-security policy, even one that the page has caught.
 * @param {string} url
 * @param {string} selector
 * @param {(page: Page) => Promise<void>} [use] What the user then does in the page.
 * @returns {Promise<{ text: string, logs: string[] }>} The element's text, and what went to `console.log`.
 */
export async function visit(url, selector, use) {
  browser ??= launchChromium();
  const page = await (await browser).newPage();
  try {
    /** @type {string[]} */
    const logs = [];
    const trouble = new Promise((_, reject) => {
      page.on('pageerror', reject);
      page.on('console', (message) => {
        if (message.type() === 'log') logs.push(message.text());
        const { url: source } = message.location();
        if (message.type() === 'error' && !source.endsWith('/favicon.ico'))
          reject(new Error(`${message.text()} ${source}`));
      });
    });
    await page.addInitScript(
      `addEventListener('securitypolicyviolation', (it) => console.error('Refused by', it.violatedDirective, it.blockedURI))`,
    );
    const read = async () => {
      await page.goto(url, { timeout: 0 });
      const text = await page.locator(selector).first().textContent({ timeout: 300_000 });
      await use?.(page);
      return text ?? '';
    };
    return { text: /** @type {string} */ (await Promise.race([read(), trouble])), logs };
  } finally {
    await page.close();
  }
}

/**
 * Ends the browser that visits have shared.
 * @returns {Promise<void>}
 */
export async function closeBrowser() {
  await (await browser)?.close();
  browser = undefined;
}
