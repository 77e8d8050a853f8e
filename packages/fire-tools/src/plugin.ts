import type { FireField } from '@orrery/fire-core';
import { FireSimulation } from '@orrery/fire-gpu';
import type { Int3 } from '@orrery/maths';
import type { EngineKind, Plugin } from '@orrery/toolkit';
import { type FireEdits, fireEdits } from './edits.js';
import { type FireFrame, readFire } from './frames.js';
import { supplyDevices } from './gpu/supplier.js';
import { createFireLevel } from './level.js';
import { fireKind } from './member.js';
import { type FireReading, fireGrid, fireProbes, fireReading } from './readings.js';
import { preview } from './report/preview.js';
import { reportFire } from './report/report.js';
import { createFixtureScene, isFireFixture } from './scenes/fixture-scene.js';
import { fireScenes, sizeOption } from './scenes/scenes.js';

export interface FireOperations extends FireEdits, FireReading {}

declare module '@orrery/toolkit' {
  interface Operations extends FireOperations {}
  interface SceneOptions {
    /** Cells along each axis, in place of the scene's own. */
    readonly size?: Int3 | undefined;
    /** The GPU. A scene that lists this option cannot start without it. */
    readonly device?: GPUDevice | undefined;
  }
  interface Scene {
    /** For a scene with fire: its starting cells, which need no GPU. */
    createFireField?(options: Pick<SceneOptions, 'seed' | 'size'>): FireField;
  }
  interface LevelSceneOptions {
    /** For fire, the cells that start alight. Default: the lowest fuel, nearest to the middle. */
    readonly ignite?: readonly Int3[] | undefined;
  }
  interface GridFrames {
    fire: FireFrame;
  }
}

const fire: EngineKind<FireSimulation> = {
  createEmpty({ info, header }, { device }) {
    const { size } = (header ?? {}) as { size?: Int3 };
    return new FireSimulation({ device: device!, size, tickRate: info.tickRate });
  },
  resources: ['device'],
  observe: ({ burningCount, burntCount, isIdle }) => ({ burningCount, burntCount, isIdle }),
  probes: fireProbes,
  grid: fireGrid,
  frames: { lists: { grids: readFire } },
  report: reportFire,
};

export const firePlugin: Plugin = {
  name: 'fire',
  engines: { fire },
  memberKinds: { fire: fireKind },
  edits: fireEdits,
  readings: fireReading,
  scenes: fireScenes,
  sceneOptions: { size: sizeOption },
  resources: { device: supplyDevices },
  levels: {
    fire: {
      options: {
        ignite: {
          type: 'cells',
          flag: '--ignite <x,y[,z]>',
          description: "where a level's fire starts; may be repeated",
        },
      },
      createScene: createFireLevel,
    },
  },
  formats: [{ matches: isFireFixture, createScene: createFixtureScene }],
  commands: { preview },
};
