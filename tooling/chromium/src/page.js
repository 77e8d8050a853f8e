import { createServer } from 'node:http';
import { ensureChromium } from './install.js';

const FLAGS = [
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  // Without these three, WebGPU canvases are blank in screenshots.
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
];

/**
 * A headless Chromium whose WebGPU runs on SwiftShader.
 * @returns {Promise<import('playwright-core').Browser>}
 */
export async function launchChromium() {
  const { executable } = await ensureChromium();
  const { chromium } = await import('playwright-core');
  return chromium.launch({ executablePath: executable, args: FLAGS });
}

/**
 * Bundles a module, loads it in a page, and returns what its default export returns for `argument`.
 * @param {string} modulePath
 * @param {unknown} [argument]
 * @param {{ isIsolated?: boolean }} [options] Cross-origin isolation gives the page shared memory.
 * @returns {Promise<unknown>}
 */
export async function runInChromium(modulePath, argument, { isIsolated = false } = {}) {
  const { build } = await import('esbuild');
  const bundle = await build({ entryPoints: [modulePath], bundle: true, format: 'esm', write: false });
  // WebGPU needs a secure context, which a page from loopback is.
  const server = createServer((request, response) => {
    const isModule = request.url === '/module.js';
    response.setHeader('Content-Type', isModule ? 'text/javascript' : 'text/html');
    if (isIsolated) {
      response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
      response.setHeader('Cross-Origin-Embedder-Policy', 'require-corp');
    }
    response.end(isModule ? bundle.outputFiles[0]?.contents : '<!doctype html>');
  });
  const browser = await launchChromium();
  try {
    await new Promise((resolve) => server.listen(0, '127.0.0.1', () => resolve(undefined)));
    const page = await browser.newPage();
    await page.goto(
      `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}/`,
    );
    // As text, since Vitest would rewrite a dynamic import.
    return await page.evaluate(
      `import('/module.js').then((module) => module.default(${JSON.stringify(argument)}))`,
    );
  } finally {
    await browser.close();
    server.close();
  }
}
