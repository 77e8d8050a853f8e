import { join } from 'node:path';
import { publishedPackages } from '@orrery/launcher/workspace';
import { copyRepository } from './copy.js';
import { enterPreMode, publishChange } from './prerelease.js';
import { startRegistry } from './registry.js';
import { createScratch } from './shell.js';

/**
 * A registry that holds a prerelease of every package.
 * @typedef {object} Release
 * @property {string} url
 * @property {import('./shell.js').Place} copy The repository from which it was published.
 */

/** Vitest loads this file once for each project, and they share one release. */
const shared = /** @type {{ orreryRelease?: Release }} */ (globalThis);

/**
 * @param {{ provide(key: string, value: Release): void }} project
 * @returns {Promise<(() => void) | undefined>}
 */
export default async function setUp(project) {
  if (shared.orreryRelease) return void project.provide('release', shared.orreryRelease);
  const scratch = createScratch();
  const registry = await startRegistry(join(scratch.folder, 'registry'));
  const tearDown = () => {
    registry.stop();
    scratch.remove();
  };
  try {
    console.error(`Publishing a prerelease to ${registry.url}…`);
    const copy = { cwd: join(scratch.folder, 'repository'), env: registry.env };
    await copyRepository(copy.cwd);
    await enterPreMode(copy);
    const names = publishedPackages().map(({ name }) => name);
    await publishChange(copy, registry.url, { id: 'everything', names });
    shared.orreryRelease = { url: registry.url, copy };
    project.provide('release', shared.orreryRelease);
    return tearDown;
  } catch (error) {
    tearDown();
    throw error;
  }
}
