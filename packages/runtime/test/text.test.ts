import { decodeText, findJsonExcess, parseJson } from '@orrery/runtime/text';
import fc from 'fast-check';
import { expect, it } from 'vitest';

const reader = { operation: 'read', subject: 'the file', code: 'bad-file', maxLength: 2 ** 20 };
const text = 'Cœur 🔥\r\n';
const refusal = (code, words) => expect.objectContaining({ code, message: expect.stringContaining(words) });

it.each([
  ['a string with a mark', `\uFEFF${text}`],
  ['UTF-8', Buffer.from(text)],
  ['UTF-8 with a mark', Buffer.from(`\uFEFF${text}`)],
  ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
  [
    'UTF-16 at an odd offset',
    Buffer.concat([Buffer.of(0), Buffer.from(`\uFEFF${text}`, 'utf16le')]).subarray(1),
  ],
  ['an ArrayBuffer', new TextEncoder().encode(text).buffer],
])('decodes %s', (_, contents) => {
  expect(decodeText(contents, reader)).toBe(text);
});

it.each([
  ['Windows-1252', Buffer.from('C\x9cur', 'latin1')],
  ['UTF-8 cut inside a character', Buffer.from('œ').subarray(0, 1)],
  ['UTF-16 with no mark', Buffer.from('wall', 'utf16le')],
  ['UTF-16 with half a pair', Buffer.from('\uFEFF\uD83Dx', 'utf16le')],
  ['UTF-32', new Uint8Array(Uint32Array.of(0xfeff, 65).buffer)],
])('refuses %s', (_, bytes) => {
  expect(() => decodeText(bytes, reader)).toThrow(refusal('bad-file', 'Save it as UTF-8'));
});

it('refuses long text, deep JSON and what is not JSON, each in its own words', () => {
  expect(() => decodeText(new Uint8Array(2 ** 20 + 1), reader)).toThrow(refusal('limit-exceeded', '1 MiB'));
  expect(() => parseJson(`{${'"a":[],'.repeat(3e5)}`, reader)).toThrow(
    refusal('limit-exceeded', '262144 keys'),
  );
  expect(() => parseJson('['.repeat(257), reader)).toThrow(refusal('limit-exceeded', '256 levels'));
  expect(() => parseJson('{"a":\n\u001b', reader)).toThrow(/^read: the file is not JSON: [ -~]+$/);
});

it('finds the exact depth and number of parts of any JSON', () => {
  const measure = (value) => {
    if (typeof value !== 'object' || value === null) return { depth: 0, parts: 0 };
    const items = Object.values(value).map(measure);
    const own = Array.isArray(value) ? 1 : 1 + items.length;
    return {
      depth: 1 + Math.max(0, ...items.map(({ depth }) => depth)),
      parts: items.reduce((sum, { parts }) => sum + parts, own),
    };
  };
  const property = fc.property(fc.array(fc.jsonValue()), (value) => {
    const [json, limits] = [JSON.stringify(value), { ...measure(value), values: Infinity }];
    expect(findJsonExcess(json, limits)).toBeUndefined();
    expect(findJsonExcess(json, { ...limits, depth: limits.depth - 1 })).toMatch('deep');
    expect(findJsonExcess(json, { ...limits, parts: limits.parts - 1 })).toMatch('objects');
  });
  fc.assert(property, { seed: 1 });
});

it('passes over comments, and counts what follows them', () => {
  const limits = { depth: 1, parts: 1, values: 2 };
  expect(findJsonExcess(`[/*/ [[ " */ '[{', // it's [[\n 1]`, limits)).toBeUndefined();
  for (const start of ['/* " */', "// it's\r", '"\\\\"'])
    expect(findJsonExcess(`${start}[[]]`, limits)).toMatch('deep');
});
