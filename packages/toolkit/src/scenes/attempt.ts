import { isOrreryError } from '@orrery/runtime';

/**
 * For a scene's script: does something that the user's edits may have made impossible, such as filling a voxel that
 * is now a wall. If an engine refuses, it gives undefined and the tick goes on.
 */
export function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch (error) {
    if (isOrreryError(error)) return undefined;
    throw error;
  }
}
