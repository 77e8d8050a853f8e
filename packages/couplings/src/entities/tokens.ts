import type { Context, Part } from '@orrery/ecs';
import { OrreryError, show } from '@orrery/runtime/engine';

/** A context of any registry. A coupling knows only the parts that it was given. */
export type AnyContext = Omit<Context, 'createEntity' | 'registry'>;

export function requirePart<Token extends Part>(operation: string, name: string, part: Token): Token {
  if (typeof part === 'object' && part !== null) return part;
  const problem = `${name} must be a field or component of the registry, but is ${show(part)}.`;
  throw new OrreryError('invalid-argument', operation, problem);
}
