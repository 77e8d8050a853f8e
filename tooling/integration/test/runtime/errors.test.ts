import { Fixed64 } from '@orrery/fixed-point';
import { Random } from '@orrery/maths';
import { isOrreryError } from '@orrery/runtime';
import * as engine from '@orrery/runtime/engine';
import { describe, expect, it } from 'vitest';
import * as classic from 'zod';
import * as mini from 'zod/mini';

function caught(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
}

it.each([
  ['fixed-point', () => Fixed64.fromNumber(Number.NaN)],
  ['maths', () => Random.create(0.5)],
  ['runtime', () => engine.requireInteger('fill', 'box.width', 0.5)],
])('an error of %s is known, and its fields make up its message', (_, work) => {
  const error = caught(work);
  expect(isOrreryError(error)).toBe(true);
  expect(error.message).toBe(`${error.operation}: ${error.detail}`);
  expect(error.detail).toBe(error.path ? `${error.path} ${error.problem}` : error.problem);
});

it.each([
  [() => engine.requireChoice('op', 'mode', 'c', ['a', 'b']), 'mode', 'must be one of "a", "b", but is "c".'],
  [
    () => engine.requireArray('op', 'list', [1, 2], 0, 1),
    'list',
    'must be an array of at most 1, but is one of 2.',
  ],
  [() => engine.requireObject('op', 'at', [], '{ x, y }'), 'at', 'must be { x, y }, but is an array.'],
  [
    () => engine.requireOptions('op', { b: 1 }, ['a'], 'inner'),
    'inner',
    'has no option "b". The options are "a".',
  ],
  [
    () => engine.requireFunction('op', 'the listener', 1),
    undefined,
    'the listener must be a function, but is 1.',
  ],
])('a check gives its path and problem: %#', (work, path, problem) => {
  expect(caught(work)).toMatchObject({ code: 'invalid-argument', operation: 'op', path, problem });
});

it('restating changes the operation, the code and the path, and keeps the words', () => {
  const error = caught(() => engine.requireName('create', 'key', ''));
  const inMember = engine.restate(error, { within: '[2]', note: 'This was at tick 3.' });
  expect(
    engine.restate(inMember, { code: 'invalid-scene', operation: 'a.json', within: 'members' }),
  ).toMatchObject({
    code: 'invalid-scene',
    path: 'members[2].key',
    message: 'a.json: members[2].key must be a non-empty string, but is "". This was at tick 3.',
  });
  const whole = engine.restate(engine.invalidArgument('create', 'it is full.'), { within: 'steps[0]' });
  expect(whole.message).toBe('create: steps[0] is refused: it is full.');
  expect(caught(() => engine.restating({ operation: 'x' }, () => JSON.parse('')))).toBeInstanceOf(
    SyntaxError,
  );
});

describe.each([
  ['zod', classic],
  ['zod/mini', mini],
])('requireSchema with %s', (_, z) => {
  const forms = [z.object({ type: z.literal('box') }), z.object({ type: z.literal('ball') })];
  const schema = z.strictObject({
    count: z.int().check(z.gt(0)),
    tags: z.optional(z.array(z.enum(['a', 'b'])).check(z.maxLength(2))),
    shape: z.optional(z.discriminatedUnion('type', forms)),
    at: z.optional(z.union([z.number(), z.object({ x: z.number() })])),
    names: z.optional(
      z.record(z.string(), z.string().check(z.refine((text) => text !== 'me', 'it is taken'))),
    ),
  });

  it('stops at the first mistake in a large value', () => {
    let seen = 0;
    const item = z.pipe(
      z.transform(() => ++seen),
      z.string(),
    );
    const error = caught(() => engine.requireSchema('op', 'list', Array(50_000).fill(0), z.array(item)));
    expect([error.path, seen]).toEqual(['list[0]', 1]);
  });

  it('returns what the schema makes', () => {
    expect(engine.requireSchema('op', '', { count: 1 }, schema)).toEqual({ count: 1 });
  });

  it.each([
    [null, 'the value must be an object, but is null.'],
    [{}, 'count is missing.'],
    [{ cuont: 1 }, 'cuont is not a known field. The fields are "count", "tags", "shape", "at", "names".'],
    [{ count: 0 }, 'count must be above 0, but is 0.'],
    [{ count: 1.5 }, 'count must be a whole number, but is 1.5.'],
    [{ count: 1, tags: ['a', 'c'] }, 'tags[1] must be one of "a", "b", but is "c".'],
    [{ count: 1, tags: ['a', 'a', 'a'] }, 'tags must have a length of at most 2, but has 3.'],
    [{ count: 1, shape: { type: 'cone' } }, 'shape.type must be one of "box", "ball", but is "cone".'],
    [{ count: 1, at: 'here' }, 'at must be a finite number or an object, but is "here".'],
    [{ count: 1, at: { x: 'here' } }, 'at.x must be a finite number, but is "here".'],
    [{ count: 1, names: { 'a b': 'me' } }, 'names["a b"] is invalid: it is taken (it is "me").'],
  ])('says what is wrong with %j', (value, detail) => {
    expect(caught(() => engine.requireSchema('op', '', value, schema, 'bad'))).toMatchObject({
      code: 'bad',
      detail,
    });
  });
});
