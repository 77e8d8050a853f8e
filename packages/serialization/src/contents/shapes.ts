import type { Data, NumericArray } from '@orrery/runtime';
import { arrayKindOf, isRecord } from '@orrery/runtime/engine';
import * as z from 'zod/mini';
import { check } from '../documents/check.js';
import type { StoredCheckpoint, StoredContents } from './stored.js';
import type { Summary } from './summary.js';

/** Like `z.array`, but it stops at the first wrong item, where zod would describe millions. */
function listOf<T>(item: z.ZodMiniType<T>): z.ZodMiniType<T[]> {
  const readItems = z.transform((items: unknown[], context): T[] => {
    const list: T[] = [];
    for (const input of items) {
      const result = check(item, input);
      if (!result.success) {
        const { path, message } = result.error.issues[0]!;
        context.issues.push({ code: 'custom', input, path: [list.length, ...path], message });
        break;
      }
      list.push(result.data);
    }
    return list;
  });
  return z.pipe(z.custom<unknown[]>(Array.isArray, 'expected an array'), readItems);
}

interface Shapes {
  readonly summary: z.ZodMiniType<Summary>;
  readonly contents: z.ZodMiniType<StoredContents>;
}

function createShapes(): Shapes {
  const count = z.int().check(z.gte(0));
  const text = z.string();
  const hash = z.bigint();
  const data = z.custom<Data>((value) => value !== undefined);
  const fields = z.custom<Record<string, NumericArray>>(
    (value) => isRecord(value) && Object.values(value).every(arrayKindOf),
    'expected an object of typed arrays',
  );
  const info = { kind: text, stateVersion: count, rulesVersion: count, tickRate: z.number().check(z.gt(0)) };
  const checkpoint: z.ZodMiniType<StoredCheckpoint> = z.object({
    info: z.object(info),
    tickCount: count,
    header: data,
    blocks: listOf(count),
    members: listOf(z.object({ name: text, checkpoint: z.lazy(() => checkpoint) })),
  });
  const command = z.object({ type: text, member: z.optional(text), args: z.optional(data) });
  const replay = z.object({
    commands: listOf(z.object({ tickCount: count, command })),
    waypoints: listOf(
      z.object({ tickCount: count, sequence: count, hash, checkpoint: z.optional(checkpoint) }),
    ),
    endTickCount: count,
    endHash: z.optional(hash),
  });
  const counts = { startTickCount: count, commandCount: count, waypointCount: count, checkpointCount: count };
  return {
    summary: z.object({
      kind: z.enum(['checkpoint', 'replay']),
      game: z.optional(z.object({ id: text, version: z.number() })),
      simulation: z.object(info),
      members: listOf(z.object({ name: text, ...info })),
      tickCount: count,
      hash: z.optional(hash),
      replay: z.optional(z.object(counts)),
      metadata: z.optional(data),
    }),
    contents: z.object({
      blocks: listOf(z.object({ key: text, header: z.optional(data), fields })),
      checkpoint,
      replay: z.optional(replay),
    }),
  };
}

let shapes: Shapes | undefined;

/** Built on first use, so that loading the package does nothing. */
export function getShapes(): Shapes {
  shapes ??= createShapes();
  return shapes;
}
