import type { Frame, FrameRequest, OperationTable } from '@orrery/toolkit';
import type { Tools } from '@orrery/toolkit/host';
import { whole } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { inputOf, withPlugins } from '../project/providers.js';
import type { Session } from '../session.js';

export interface Frames {
  readFrame(args: FrameRequest): Frame;
}

function readFrame(
  { since = 0, ...options }: FrameRequest,
  { openProject, tools, revisions }: Session,
): Frame {
  const lists: Record<string, object[]> = { grids: [] };
  for (const [kind, { frames }] of Object.entries(tools.engines)) {
    const members = openProject?.engines.filter(({ simulation }) => simulation.info.kind === kind) ?? [];
    for (const [list, read] of Object.entries(frames?.lists ?? {}))
      lists[list] = [
        ...(lists[list] ?? []),
        ...members.flatMap((member) => read(member, { ...options, since }, revisions)),
      ];
  }
  return { ...lists, revision: revisions.latest } as Frame;
}

export const frames = (tools: Tools): OperationTable<Frames, Session> => ({
  readFrame: {
    description: 'Gives what has changed `since` the revision of an earlier frame, for drawing.',
    input: () => withPlugins({ since: z.optional(whole(0)) }, inputOf(tools, 'frames')),
    run: readFrame,
  },
});
