import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '@orrery/launcher/workspace';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { createProject, visitServer } from '../project.js';
import { typeCheck } from '../type-check.js';

// The heat plate's example is built as its author would build it: outside the checkout, on installed packages.

const project = createProject(afterAll);
const orrery = async (line) =>
  JSON.parse(await project.run(`npx --no orrery ${line} --game build/view.js --json`));

beforeAll(async () => {
  cpSync(join(root, 'tooling/examples/src/heat-plate'), project.cwd, { recursive: true });
  await project.run(
    'npm install --omit=optional @orrery/runtime@next @orrery/toolkit@next @orrery/cli@next esbuild',
  );
  await typeCheck(project, { files: ['view.ts'], resolution: 'nodenext', outDir: 'build' });
});

it("passes the conformance suite in Node's own test runner", async () => {
  project.write(
    'plate.test.js',
    `import { it } from 'node:test';
    import { conformanceTests } from '@orrery/runtime/conformance';
    import { HeatPlate } from './build/plate.js';
    const patch = { x: 1, y: 2, width: 3, height: 2, temperature: 900 };
    const tests = conformanceTests({
      create: () => new HeatPlate({ width: 8, height: 6 }),
      mutators: { heat: (plate) => plate.setTemperature(patch) },
      refusals: { 'too cold': (plate) => plate.setTemperature({ ...patch, temperature: -1 }) },
      observe: (plate) => plate.getTemperature(1, 2),
    });
    for (const { name, run } of tests) it(name, run);`,
  );
  expect(await project.run('node --test --test-reporter=tap plate.test.js')).toMatch(
    /# pass [1-9].*# fail 0/s,
  );
});

it('opens from a scene file, and runs, records and verifies on the command line', async () => {
  const { tick, hash } = await orrery('run plate.scene.json --record plate.orrery');
  expect(tick).toBe(100);
  project.write('look.jsonl', '{"op": "openFile", "path": "plate.orrery", "tick": 100}\n{"op": "observe"}');
  const replies = await project.run('npx --no orrery headless look.jsonl --quiet --game build/view.js');
  const hottest = Number(/"hottest":([\d.]+)/.exec(replies)?.[1]);
  expect(hottest).toBeGreaterThan(293);
  expect(hottest).toBeLessThan(893);
  expect(await orrery('verify plate.orrery')).toMatchObject({ ok: true, tick, hash });
});

it('is painted, probed and rewound in the viewer', async () => {
  const line = 'npx --no orrery view hot-plate --game build/view.js --port 0';
  await visitServer(project, line, 'text=Temperature', async (page) => {
    const idle = () => page.evaluate('viewer.whenIdle()');
    async function seek(tick) {
      await page.getByLabel('Tick', { exact: true }).fill(String(tick));
      await page.keyboard.press('Tab');
      await idle();
    }
    async function useInTheMiddle(tool) {
      await page.getByRole('button', { name: tool, exact: true }).click();
      await page.locator('.canvas:not([hidden])').click();
      await idle();
    }
    const probe = () =>
      page.evaluate("viewer.run({ op: 'readProbes' }).then(({ probes }) => probes[0].value)");

    await seek(2);
    await useInTheMiddle('Paint heat');
    await useInTheMiddle('Pin a probe');
    expect(await probe()).toBe(800);
    await seek(20);
    expect(await probe()).toBeLessThan(500);
    await seek(1);
    expect(await probe()).toBe(293);
  });
});
