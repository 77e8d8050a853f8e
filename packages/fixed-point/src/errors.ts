/** An error shaped like those of the other packages, which `fixed-point` sits below. */
export function refusal(code: string, operation: string, problem: string): RangeError {
  return Object.assign(new RangeError(`${operation}: ${problem}`), { code });
}
