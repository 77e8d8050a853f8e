import { it } from 'vitest';
import { expectTypeErrors } from '../type-errors.js';

it('the compiler infers every type from the registry, and refuses each wrong value and field', () => {
  expectTypeErrors(new URL('typed-program.ts', import.meta.url), 'ecs');
});
