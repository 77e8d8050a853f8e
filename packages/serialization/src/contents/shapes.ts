import type { Data, NumericArray } from '@orrery/runtime';
import { arrayKindOf, isRecord } from '@orrery/runtime/engine';
import * as z from 'zod/mini';
import { isCount } from '../documents/read.js';
import type { Continuation, StoredCheckpoint, StoredContents } from './stored.js';
import type { Summary } from './summary.js';

interface Shapes {
  readonly summary: z.ZodMiniType<Summary>;
  readonly contents: z.ZodMiniType<StoredContents>;
  readonly continuation: z.ZodMiniType<Continuation>;
}

function createShapes(): Shapes {
  // A check that does not abort would let zod go on to describe millions of wrong items.
  const count = z.int().check(z.gte(0, { abort: true }));
  const text = z.string();
  const hash = z.bigint();
  const data = z.custom<Data>((value) => value !== undefined);
  const fields = z.custom<Record<string, NumericArray>>(
    (value) => isRecord(value) && Object.values(value).every(arrayKindOf),
    'expected an object of typed arrays',
  );
  const info = {
    kind: text,
    stateVersion: count,
    rulesVersion: count,
    tickRate: z.number().check(z.gt(0, { abort: true })),
  };
  const checkpoint: z.ZodMiniType<StoredCheckpoint> = z.object({
    info: z.object(info),
    tickCount: count,
    header: data,
    blocks: z.custom<number[]>((value) => Array.isArray(value) && value.every(isCount), 'expected indexes'),
    members: z.array(z.object({ name: text, checkpoint: z.lazy(() => checkpoint) })),
  });
  const command = z.object({ type: text, member: z.optional(text), args: z.optional(data) });
  const lists = {
    commands: z.array(z.object({ tickCount: count, command: z.union([count, command]) })),
    waypoints: z.array(
      z.object({ tickCount: count, sequence: count, hash, checkpoint: z.optional(checkpoint) }),
    ),
  };
  const replay = z.object({ ...lists, endTickCount: count, endHash: z.optional(hash) });
  const counts = { startTickCount: count, commandCount: count, waypointCount: count, checkpointCount: count };
  return {
    summary: z.object({
      kind: z.enum(['checkpoint', 'replay']),
      game: z.optional(z.object({ id: text, version: z.number() })),
      simulation: z.object(info),
      members: z.array(z.object({ name: text, ...info })),
      tickCount: count,
      hash: z.optional(hash),
      replay: z.optional(z.object(counts)),
      metadata: z.optional(data),
    }),
    contents: z.object({
      blocks: z.array(z.object({ key: text, header: z.optional(data), fields })),
      checkpoint,
      replay: z.optional(replay),
    }),
    continuation: z.object(lists),
  };
}

let shapes: Shapes | undefined;

/** Built on first use, so that loading the package does nothing. */
export function getShapes(): Shapes {
  shapes ??= createShapes();
  return shapes;
}
