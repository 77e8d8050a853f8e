import { join } from 'node:path';
import { readJson, root } from '@orrery/launcher/workspace';
import { expect } from 'vitest';
import { visitServer } from './project.js';

/** What must work however `orrery` was installed. `orrery` is the shell's word for it. */
export async function expectBreachToRun(project, orrery) {
  const report = JSON.parse(await project.run(`${orrery} run station-breach --json --png breach.png`));
  expect(report.atmos.ventedMoles).toBeGreaterThan(0);
  expect(report.hash).toBe(readJson(join(root, 'tooling/engines/hashes.json'))['scenes/station-breach']);
}

export async function expectViewerToOpen(project, orrery) {
  const { text } = await visitServer(project, `${orrery} view station-breach --port 0`, 'text=/kPa/');
  expect(text).toMatch(/kPa/);
}

export async function expectFireToRun(project, orrery) {
  const { scenes } = JSON.parse(await project.run(`${orrery} scenes --json`));
  expect(scenes.map(({ name }) => name)).toContain('single-ignition');
  expect(JSON.parse(await project.run(`${orrery} run single-ignition --ticks 5 --json`)).tick).toBe(5);
}
