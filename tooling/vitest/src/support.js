import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';

/** @type {string} */
export const workspaceRoot = fileURLToPath(new URL('../../..', import.meta.url));

/**
 * The path of a third-party data file, which lives beside the checkout. Skips the test where it is absent.
 * @param {{ skip(reason: string): void }} test The test's context.
 * @param {string} name
 * @returns {string}
 */
export function externalData(test, name) {
  const path = join(workspaceRoot, '../shared/data', name);
  if (!existsSync(path)) test.skip(`the third-party file ${name} is not beside this checkout`);
  return path;
}

/**
 * Asserts that `operation` throws an Orrery error with this code, and a message that holds or matches `message`.
 * @param {() => unknown} operation
 * @param {string} code
 * @param {string | RegExp} [message]
 * @returns {void}
 */
export function expectError(operation, code, message = '') {
  const matcher =
    typeof message === 'string' ? expect.stringContaining(message) : expect.stringMatching(message);
  expect(operation).toThrow(expect.objectContaining({ code, message: matcher }));
}
