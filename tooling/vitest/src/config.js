import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.{ts,js}'],
    // A guard against hangs, generous because speed is never what a test checks.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    reporters: ['default', ['json', { outputFile: '.cache/test-report.json' }]],
    // Built packages load as users load them, not through Vite's much slower module wrappers.
    server: { deps: { external: [/\/dist\//] } },
  },
});
