import type { Member } from '@orrery/runtime';
import { type EngineKind, findMember, type Shape, type World } from '@orrery/toolkit';
import { kindOf, type Tools } from '@orrery/toolkit/host';
import * as z from 'zod/mini';

/** The engine that answers to a name in one of its kind's lists: the one named `member`, or else the first. */
export function findProvider(
  project: World,
  tools: Tools,
  namesOf: (kind: EngineKind) => readonly string[],
  name: string,
  member: string | undefined,
): Member & { readonly kind: EngineKind } {
  const kinds = Object.keys(tools.engines).filter((kind) => namesOf(tools.engines[kind]!).includes(name));
  const found = findMember(project, kinds, member);
  return { ...found, kind: kindOf(tools, found.simulation.info) };
}

/** All that the engines' kinds list, as the schema of one name. */
export const choicesOf = (
  tools: Tools,
  namesOf: (kind: EngineKind) => readonly string[],
): z.ZodMiniType<string> => z.enum([...new Set(Object.values(tools.engines).flatMap(namesOf))]);

/** The further arguments that the engines' kinds take in one of their parts. */
export const inputOf = (tools: Tools, part: 'probes' | 'grid' | 'frames'): object =>
  Object.assign({}, ...Object.values(tools.engines).map((kind) => kind[part]?.input?.()));
/** A request's own fields, and those that plug-ins add, which are known only when the workbench is made. */
export const withPlugins = <Args>(own: NoInfer<Partial<Shape<Args>>>, added: object): Shape<Args> =>
  ({ ...own, ...added }) as Shape<Args>;
