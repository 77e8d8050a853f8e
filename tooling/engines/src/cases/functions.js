import * as fixedPoint from '@orrery/fixed-point';
import * as maths from '@orrery/maths';
import { Stack } from '@orrery/runtime';
import { generators } from './arguments.js';
import { rulesOf } from './scenes.js';
import { fixedPointSignatures, mathsSignatures } from './signatures.js';

/** @typedef {import('./index.js').Case} Case */

const { Hasher, Random } = maths;
// A difference in the last bit of a transcendental function shows in few arguments, so these get many.
const ELEMENTARY_CALLS = 50_000;
const CALLS = 300;

/** Any system may call these functions, so they count among the rules of every stack. */
const versions = () => rulesOf(new Stack({ members: [] }));

/**
 * @param {maths.Hasher} hasher
 * @param {unknown} value
 */
function absorb(hasher, value) {
  if (typeof value === 'bigint') hasher.bigint(value);
  // The hasher alone would not tell -0 from 0, and would see the bits of NaN, which engines may choose.
  else if (typeof value === 'number' && !Number.isNaN(value))
    hasher.number(value || 1 / value).number(+!value);
  else if (value instanceof Hasher) hasher.bigint(value.digest());
  else if (value instanceof fixedPoint.FixedTransform)
    absorb(hasher, [value.localPosition, value.localRotation]);
  else if (typeof value === 'object' && value) for (const part of Object.values(value)) absorb(hasher, part);
  else hasher.string(String(value));
}

/**
 * @param {string} name
 * @param {string} signature
 * @param {(args: any[]) => unknown} call
 * @returns {bigint}
 */
function hashCalls(name, signature, call) {
  const random = Random.create(1);
  const hasher = new Hasher();
  const kinds = signature.split(' ');
  const calls = kinds[0] === 'double' ? ELEMENTARY_CALLS : CALLS;
  let refusals = 0;
  for (let i = 0; i < calls; i++) {
    const args = kinds.map((kind) => generators[kind]?.(random));
    try {
      absorb(hasher, call(args));
    } catch (error) {
      hasher.string('refused');
      if (++refusals > calls * 0.75) throw new Error(`${name} refuses most arguments: ${error}`);
    }
  }
  return hasher.digest();
}

/**
 * One case for each function that a package exports, so that a new function leaves the other hashes alone.
 * @param {string} shortName
 * @param {Record<string, any>} exports
 * @param {import('./signatures.js').Signatures} signatures
 * @returns {Case[]}
 */
function casesOf(shortName, exports, signatures) {
  return Object.entries(exports).flatMap(([exported, value]) => {
    const isOwnFunction = typeof value === 'function' && /^[a-z]/.test(exported);
    const isClass = typeof value === 'function' && !isOwnFunction;
    const holder = isOwnFunction ? { [exported]: value } : isClass ? value.prototype : value;
    const known = Object.entries(signatures[isOwnFunction ? '' : exported] ?? {});
    return Object.entries(Object.getOwnPropertyDescriptors(holder))
      .filter(([key, member]) => key !== 'constructor' && typeof member.value === 'function')
      .map(([key, { value: target }]) => {
        const name = `${shortName}/${isOwnFunction ? key : `${exported}.${key}`}`;
        const signature = known.find(([, keys]) => keys.split(' ').includes(key))?.[0];
        const run = () => {
          if (!signature)
            throw new Error(`Give ${name} its arguments in tooling/engines/src/cases/signatures.js.`);
          return hashCalls(name, signature, (args) =>
            isClass ? (target.call(...args) ?? args[0]) : target(...args),
          );
        };
        return { name, group: shortName, run, versions, packages: () => [shortName] };
      });
  });
}

/** @type {Case[]} */
export const functionCases = [
  ...casesOf('maths', maths, mathsSignatures),
  ...casesOf('fixed-point', fixedPoint, fixedPointSignatures),
];
