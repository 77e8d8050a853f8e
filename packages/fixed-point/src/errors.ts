/** Has the fields and the mark of an `OrreryError`, whose class `fixed-point` cannot import. */
export function refusal(code: string, operation: string, problem: string): RangeError {
  const error = Object.assign(new RangeError(`${operation}: ${problem}`), {
    code,
    operation,
    problem,
    detail: problem,
  });
  return Object.defineProperty(error, Symbol.for('orrery.error'), { value: true });
}
