import { fileURLToPath } from 'node:url';
import { runInChromium } from '@orrery/chromium';
import { expect, it } from 'vitest';

it('a browser refuses one world too many, and has room again after dispose', {
  timeout: 300_000,
}, async () => {
  const page = fileURLToPath(new URL('worlds-page.ts', import.meta.url));
  expect(await runInChromium(page, null, { isIsolated: true })).toEqual({
    gas: [1, 'limit-exceeded', 2],
    physics: [1, 'limit-exceeded'],
    sand: [1, 'limit-exceeded', 2],
  });
});
