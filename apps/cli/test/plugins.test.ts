import { expect, it } from 'vitest';
import { createProject } from './orrery.js';

const moduleOf = (version) => `
  import { defineSystem } from '@orrery/runtime';
  const drift = (pace) => defineSystem({ key: 'drift', version: 1, state: { x: 0 }, tick(state) { state.x += pace; } });
  export const plugins = [{
    name: 'drift',
    sceneOptions: { pace: { type: 'number', flag: '--pace <m>', description: 'metres a tick' } },
    scenes: [{
      name: 'drift', description: 'It drifts.', version: ${version}, ticks: 4, options: ['pace'],
      createMembers: ({ pace = 1 }) => [drift(pace * ${version})],
    }],
    commands: {
      greet: {
        description: 'say hello',
        argument: ['<name>', 'to whom'],
        options: { isLoud: { type: 'switch', flag: '--loud', description: 'shout' } },
        run: async (name, { isLoud }, host) => host.print({ name, isLoud, scenes: host.scenes.length > 1 }, () => name),
      },
    },
  }];`;

it("takes scenes, flags and commands from a module's plug-ins", () => {
  const { orrery, json } = createProject({ 'mine.js': moduleOf(1) });
  expect(json('scenes --game mine.js').scenes.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['docking', 'drift']),
  );
  expect(json('greet you --loud --game mine.js')).toEqual({ name: 'you', isLoud: true, scenes: true });
  expect(orrery('greet you').status).toBe(2);
  expect(orrery('run docking --pace 2 --game mine.js').stderr).toContain('--pace does not apply to docking');
});

it("keeps a plug-in's options in a replay, and says when its scene has changed", () => {
  const { orrery, json } = createProject({ 'one.js': moduleOf(1), 'two.js': moduleOf(2) });
  const { hash } = json('run drift --pace 0.5 --game=one.js --record a.orrery');
  expect(json('run drift --game one.js').hash).not.toBe(hash);
  expect(json('verify a.orrery --game one.js')).toMatchObject({ ok: true, hash });
  expect(JSON.parse(orrery('verify a.orrery --game two.js --json').stdout)).toMatchObject({
    code: 'other-rules',
    error: expect.stringContaining('scene "drift" was version 1, and is now 2'),
  });
});
