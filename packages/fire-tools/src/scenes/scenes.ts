import { type FirePreset, FireSimulation, type FireSimulationOptions, type Wind } from '@orrery/fire-gpu';
import { defineMember, type MemberKey } from '@orrery/runtime';
import { OrreryError, requireInteger, show } from '@orrery/runtime/engine';
import type { OptionDefinition, Scene, SceneOptions } from '@orrery/toolkit';
import {
  buildingCluster,
  lineOfFuel,
  mixedTerrain,
  singleIgnition,
  sparseForest,
  verticalFuelColumn,
  waterBarrier,
  wildfire,
} from './layouts.js';
import { Sketch, sceneMaterials } from './sketch.js';

interface FireScene extends Pick<Scene, 'name' | 'description' | 'ticks'> {
  readonly size: readonly [number, number, number];
  readonly wind?: Wind;
  readonly parameters?: FirePreset;
  draw(sketch: Sketch): void;
}

/** The fire of a scene that has one. */
export const fireMember: MemberKey<FireSimulation> = /* @__PURE__ */ defineMember('fire');

export const sizeOption: OptionDefinition = {
  type: 'size',
  flag: '--size <WxHxD>',
  description: "the size of a fire scene's grid (default: its own)",
};

export function createFire(
  sceneName: string,
  { device, seed, sleep = true }: SceneOptions,
  options: Omit<FireSimulationOptions, 'device'>,
): FireSimulation {
  if (!device) {
    const problem = `${show(sceneName)} runs on a GPU. Pass a device, from navigator.gpu or from requestNodeDevice in @orrery/fire-gpu/node.`;
    throw new OrreryError('no-gpu', 'startScene', problem);
  }
  const dispatch = sleep ? 'frontier' : 'full';
  return new FireSimulation({ device, seed, dispatch, materials: sceneMaterials(), ...options });
}

function toScene({ name, description, ticks, size: [x, y, z], wind, parameters, draw }: FireScene): Scene {
  const createFireField: NonNullable<Scene['createFireField']> = ({ size = { x, y, z }, seed = 0 }) => {
    const sketch = new Sketch(size, requireInteger(name, 'seed', seed));
    draw(sketch);
    return sketch.finish();
  };
  return {
    name,
    description,
    ticks,
    options: ['size', 'device', 'sleep'],
    createFireField,
    createMembers: (options) => [
      fireMember.use(createFire(name, options, { field: createFireField(options), wind, parameters })),
    ],
  };
}

export const fireScenes: readonly Scene[] = /* @__PURE__ */ (
  [
    {
      name: 'single-ignition',
      description: 'One flame spreads in a ring through a meadow.',
      ticks: 150,
      size: [21, 13, 4],
      draw: singleIgnition,
    },
    {
      name: 'line-of-fuel',
      description: 'Fire runs along a line of timber laid in bare ground.',
      ticks: 240,
      size: [28, 9, 4],
      draw: lineOfFuel,
    },
    {
      name: 'water-barrier',
      description: 'A stream stops a grass fire.',
      ticks: 150,
      size: [25, 13, 4],
      draw: waterBarrier,
    },
    {
      name: 'vertical-fuel-column',
      description: 'Fire climbs a timber pole, which falls to ash.',
      ticks: 120,
      size: [9, 9, 8],
      draw: verticalFuelColumn,
    },
    {
      name: 'sparse-forest',
      description: 'Fire picks its way through scattered trees and brush.',
      ticks: 300,
      size: [32, 16, 4],
      draw: sparseForest,
    },
    {
      name: 'building-cluster',
      description: 'A house fire crosses the lawns to its neighbours.',
      ticks: 300,
      size: [28, 15, 6],
      draw: buildingCluster,
    },
    {
      name: 'mixed-terrain',
      description: 'A breeze drives fire over hills, rock and ponds.',
      ticks: 300,
      size: [32, 18, 7],
      wind: { x: 3, y: 0 },
      draw: mixedTerrain,
    },
    {
      name: 'wildfire',
      description: 'A gale throws embers across a landscape of two million cells.',
      ticks: 100,
      size: [256, 256, 32],
      wind: { x: 7, y: 1 },
      parameters: 'wildfire',
      draw: wildfire,
    },
  ] satisfies FireScene[]
).map(toScene);
