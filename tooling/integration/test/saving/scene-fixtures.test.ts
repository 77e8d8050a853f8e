import { readFileSync } from 'node:fs';
import { Workbench } from '@orrery/workbench';
import { afterAll, describe, expect, it } from 'vitest';
import { device } from '../fire/device.js';

// The first release wrote these files, as the viewer saves them, and `observed.json` is what it then saw in each
// world. They are never written again. A scene that drops or renames a member says so in its `rename`.

const read = (file) => readFileSync(new URL(`fixtures/scenes-format-1/${file}`, import.meta.url));
const observed = JSON.parse(read('observed.json').toString());

const workbench = new Workbench({ requestDevice: async () => device });
const warnings = [];
workbench.onLog(({ level, message }) => level === 'warning' && warnings.push(message));
afterAll(() => workbench.dispose());

describe.each(Object.entries(observed))('the first release’s %s', (scene, { tick, members, body }) => {
  async function open(kind) {
    const name = `${scene}.${kind}.orrery`;
    warnings.length = 0;
    return (await workbench.run({ op: 'openFile', name, bytes: read(name) })).project;
  }

  async function expectWholeAndRunning() {
    expect(await workbench.run({ op: 'observe' })).toMatchObject({ tick, members });
    if (body) expect(await workbench.run({ op: 'getBody', body: body.id })).toMatchObject(body);
    expect(await workbench.run({ op: 'tick', count: 2 })).toMatchObject({ tick: tick + 2 });
  }

  it('opens whole from its checkpoint, and runs on', async () => {
    await open('checkpoint');
    await expectWholeAndRunning();
  });

  it('replays to the same state, or says that its rules have changed and opens at its end', async () => {
    const { timeline } = await open('replay');
    const hasHistory = timeline.start.tick === 0;
    expect(warnings).toEqual(hasHistory ? [] : [expect.stringContaining('other rules')]);
    if (hasHistory) await workbench.run({ op: 'stepForward', count: tick });
    await expectWholeAndRunning();
  });
});
