import { it } from 'vitest';
import { expectTypeErrors } from '../type-errors.js';

it('the compiler refuses each write to a returned value', () => {
  expectTypeErrors(new URL('typed-program.ts', import.meta.url), 'physics');
});
