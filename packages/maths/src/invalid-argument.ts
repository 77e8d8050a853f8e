/** Has the fields and the mark of an `OrreryError`, whose class `maths` cannot import. */
export function invalidArgument(operation: string, problem: string): RangeError {
  const error = Object.assign(new RangeError(`${operation}: ${problem}`), {
    code: 'invalid-argument',
    operation,
    problem,
    detail: problem,
  });
  return Object.defineProperty(error, Symbol.for('orrery.error'), { value: true });
}
