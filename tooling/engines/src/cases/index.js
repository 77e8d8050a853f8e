import { formatHash } from '@orrery/maths';
import { entityCase } from './entities.js';
import { functionCases } from './functions.js';
import { sceneCases } from './scenes.js';

/**
 * @typedef {object} Case
 * @property {string} name Its row in the table.
 * @property {string} [group] The name under which it shares its versions with other rows.
 * @property {() => bigint} run
 * @property {() => import('../version-rule.js').Versions} versions One of them must rise when its hash changes.
 * @property {() => string[]} packages The folders of those whose users would see its result change.
 */

/** @type {Case[]} */
export const cases = [...functionCases, entityCase, ...sceneCases];

/**
 * What every engine runs. A case that throws gives its error in place of a hash.
 * @param {string} only Part of the name of the cases to run.
 * @returns {Record<string, string>}
 */
export default function computeHashes(only) {
  /** @param {Case} it */
  const attempt = (it) => {
    try {
      return formatHash(it.run());
    } catch (error) {
      return `threw ${error}`;
    }
  };
  return Object.fromEntries(
    cases.filter(({ name }) => name.includes(only)).map((it) => [it.name, attempt(it)]),
  );
}
