import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { externalData } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { createProject } from './orrery.js';

// A ring of hedge around two tiles of lawn, whose classes are in a separate tileset.
const garden = {
  'Garden.TMX': `<map orientation="orthogonal" width="4" height="3" tilewidth="8" tileheight="8">
    <tileset firstgid="1" source="plants.tsx"/>
    <layer name="Ground" width="4" height="3"><data encoding="csv">1,1,1,1,1,2,2,1,1,1,1,1</data></layer>
  </map>`,
  'plants.tsx':
    '<tileset name="plants" tilecount="2"><tile id="0" type="Yew"/><tile id="1" type="Lawn"/></tileset>',
};

it('inspects a Tiled map', () => {
  expect(createProject(garden).json('inspect Garden.TMX')).toMatchObject({
    size: [4, 3, 1],
    layers: [{ name: 'Ground', tiles: 12 }],
  });
});

it('runs a mapped level, whose replay then needs neither it nor its tileset', () => {
  const { json, folder } = createProject(garden);
  const run = json('run Garden.TMX --map Yew=wall --map Lawn=floor --ticks 5 --record garden.orrery');
  expect([Math.round(run.atmos.initialMoles), run.atmos.ventedMoles]).toEqual([83, 0]);
  for (const name of Object.keys(garden)) rmSync(join(folder, name));
  expect(json('verify garden.orrery')).toMatchObject({ ok: true, hash: run.hash });
});

it('warns of a missing tileset, and refuses level flags for a built-in scene', () => {
  const { orrery } = createProject({ 'Garden.TMX': garden['Garden.TMX'] });
  expect(orrery('inspect Garden.TMX')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('"plants.tsx"'),
  });
  expect(orrery('run docking --frame 1')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('level files'),
  });
});

it('inspects and runs a real MagicaVoxel file', (test) => {
  const path = externalData(test, 'vox/bevy_test.vox');
  const { json } = createProject();
  expect(json(['inspect', path]).models[0]).toMatchObject({ size: [50, 128, 40], voxels: 6400 });
  expect(json(['run', path, '--ticks', '1']).atmos.initialMoles).toBeGreaterThan(0);
});
