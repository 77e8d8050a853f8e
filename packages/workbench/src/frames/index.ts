import type { Member, Simulation } from '@orrery/runtime';
import { type OperationTable, shapes } from '@orrery/scenes/internal';
import * as z from 'zod/mini';
import type { Session } from '../session.js';
import { readFire } from './fire.js';
import type { Frame, FrameRequest } from './frame.js';
import { readGas, readLinkSets } from './gas.js';
import { readPhysics } from './physics.js';
import { currentRevision } from './revisions.js';

export interface Frames {
  readFrame(args: FrameRequest): Frame;
}

function readFrame(request: FrameRequest, { openProject }: Session): Frame {
  const readAll = <Engine extends Simulation, T>(
    kind: string,
    read: (member: Member<Engine>, request: FrameRequest) => T | T[],
  ): T[] =>
    (openProject?.engines ?? [])
      .filter(({ simulation }) => simulation.info.kind === kind)
      .flatMap((member) => read(member as Member<Engine>, request));
  const grids = [...readAll('atmos', readGas), ...readAll('fire', readFire)];
  const physics = readAll('physics', readPhysics);
  return { revision: currentRevision(), grids, linkSets: readAll('atmos', readLinkSets), physics };
}

export const frames: OperationTable<Frames, Session> = {
  readFrame: {
    description:
      'Gives the chunks and bodies that have changed `since` the revision of an earlier frame, for drawing.',
    input: () => ({
      since: z.optional(shapes.whole(0)),
      temperature: shapes.flag(),
      wind: shapes.flag(),
      gas: z.optional(z.string()),
      debug: z.optional(z.array(z.enum(['contacts', 'joints', 'bounds', 'velocities']))),
    }),
    run: readFrame,
  },
};
