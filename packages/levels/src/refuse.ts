import { OrreryError } from '@orrery/runtime/engine';

export const OPERATION = 'readLevel';

export function refuse(problem: string): never {
  throw new OrreryError('invalid-level', OPERATION, `${problem}.`);
}

export function requireAtMost(
  count: number,
  limit: number,
  things: string,
  operation: string = OPERATION,
): void {
  if (count <= limit) return;
  throw new OrreryError(
    'limit-exceeded',
    operation,
    `the level has more than ${limit} ${things}, which is the limit.`,
  );
}
