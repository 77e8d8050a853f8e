/** An error shaped like those of the other packages, which `maths` sits below. */
export function invalidArgument(operation: string, problem: string): RangeError {
  return Object.assign(new RangeError(`${operation}: ${problem}`), { code: 'invalid-argument' });
}
