import { SandWorld } from '@orrery/sand';
import type { EngineKind, Plugin } from '@orrery/toolkit';
import { type SandEdits, sandEdits } from './edits.js';
import { type PictureRequest, type SandFrame, sandFrames } from './frames.js';
import { sandKind } from './member.js';
import { unwatchSand } from './picture.js';
import { type SandReading, sandReading } from './readings.js';
import { observeSand, reportSand } from './report/report.js';
import { caves } from './scenes/caves.js';
import { sandbox } from './scenes/sandbox.js';

export interface SandOperations extends SandEdits, SandReading {}

declare module '@orrery/toolkit' {
  interface Operations extends SandOperations {}
  interface FrameRequest {
    /** The picture to draw of each sand world, or of the one that it names. */
    readonly sand?: PictureRequest | undefined;
  }
  interface Frame {
    readonly sand: readonly SandFrame[];
  }
}

const sand: EngineKind<SandWorld> = {
  createEmpty: ({ info }) => new SandWorld({ tickRate: info.tickRate }),
  watch: (world) => () => unwatchSand(world),
  observe: observeSand,
  frames: sandFrames,
  report: reportSand,
};

export const sandPlugin: Plugin = {
  name: 'sand',
  engines: { sand },
  memberKinds: { sand: sandKind },
  edits: sandEdits,
  readings: sandReading,
  scenes: [sandbox, caves],
};
