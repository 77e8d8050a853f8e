import { PhysicsContext } from '@orrery/physics';
import type { EngineKind, Plugin } from '@orrery/toolkit';
import type { Reference } from '@orrery/toolkit/shapes';
import { type BodyEdits, bodyEdits, type PassedBodyOptions } from './edits/bodies.js';
import { type GamePartEdits, gamePartEdits, type PassedGamePartOptions } from './edits/game-parts.js';
import { type JointEdits, jointEdits, type PassedJointOptions } from './edits/joints.js';
import type { DebugLayer, PhysicsFrame } from './frames/frame.js';
import { bodyFrames } from './frames/frames.js';
import { createPhysicsLevel } from './levels/level.js';
import { physicsKind } from './member.js';
import { bodyProbes } from './probes.js';
import { type BodyReading, bodyReading } from './readings.js';
import { observeBodies, reportBodies } from './report/report.js';
import { bridge2D } from './scenes/bridge.js';
import { bullets } from './scenes/bullets.js';
import { character } from './scenes/character.js';
import { mixed } from './scenes/mixed.js';
import { platformer } from './scenes/platformer.js';
import { ragdolls } from './scenes/ragdolls.js';
import { rally } from './scenes/rally.js';
import { pile3D, pyramid2D } from './scenes/stacks.js';
import { tumble3D } from './scenes/tumble.js';

/** Adds to each operation's arguments those that it passes on to the engine. */
type Passing<Edits, Passed> = {
  [Op in keyof Edits]: Edits[Op] extends (args: infer Args) => infer Result
    ? (args: Args & (Op extends keyof Passed ? Passed[Op] : unknown)) => Result
    : never;
};

export interface PhysicsOperations
  extends Passing<BodyEdits, PassedBodyOptions>,
    Passing<JointEdits, PassedJointOptions>,
    Passing<GamePartEdits, PassedGamePartOptions>,
    BodyReading {}

declare module '@orrery/toolkit' {
  interface Operations extends PhysicsOperations {}
  interface Probe {
    /** For `x`, `y`, `z` and `speed`. */
    readonly body?: Reference | undefined;
  }
  interface FrameRequest {
    readonly debug?: readonly DebugLayer[] | undefined;
  }
  interface Frame {
    readonly physics: readonly PhysicsFrame[];
  }
}

const physics: EngineKind<PhysicsContext> = {
  createEmpty: ({ info }) => new PhysicsContext({ tickRate: info.tickRate }),
  observe: observeBodies,
  probes: bodyProbes,
  frames: bodyFrames,
  report: reportBodies,
};

export const physicsPlugin: Plugin = {
  name: 'physics',
  engines: { physics },
  memberKinds: { physics: physicsKind },
  edits: { ...bodyEdits, ...jointEdits, ...gamePartEdits },
  readings: bodyReading,
  scenes: [pile3D, tumble3D, pyramid2D, ragdolls, bridge2D, bullets, character, rally, platformer, mixed],
  levels: { physics: { createScene: createPhysicsLevel } },
};
