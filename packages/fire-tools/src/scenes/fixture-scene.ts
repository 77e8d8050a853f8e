import { FireFixture } from '@orrery/fire-core';
import type { Scene } from '@orrery/toolkit';
import { createFire, fireMember } from './scenes.js';

export const isFireFixture = (text: string): boolean => /"format"\s*:\s*"orrery-fire-fixture"/.test(text);

/** A fixture holds cells alone, so they burn with the scenes' materials, the default parameters and no wind. */
export function createFixtureScene(name: string, text: string): Scene {
  const createFireField = () => FireFixture.parse(text);
  const { x, y, z } = createFireField().size;
  return {
    name,
    description: `A fire fixture of ${x} by ${y} by ${z} cells.`,
    ticks: 200,
    options: ['device', 'sleep'],
    createFireField,
    createMembers: (options) => [fireMember.use(createFire(name, options, { field: createFireField() }))],
  };
}
