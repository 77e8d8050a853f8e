import { fileURLToPath } from 'node:url';
import { runInChromium } from '@orrery/chromium';
import { expect, it } from 'vitest';

const page = fileURLToPath(new URL('worlds-page.ts', import.meta.url));

it('a browser refuses one world too many, and has room again after dispose', async () => {
  const outcome = [1, 'limit-exceeded'];
  expect(await runInChromium(page, null)).toEqual({ gas: outcome, physics: outcome, sand: outcome });
});

it.each(['gas', 'sand'])('dispose frees a threaded %s world too', async (kind) => {
  expect(await runInChromium(page, kind, { isIsolated: true })).toBe(2);
});
