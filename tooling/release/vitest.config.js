import base from '@orrery/vitest/config';

const HANG_GUARD = 1_200_000;

/** The tests of one folder. Only those that ask for a registry wait for a prerelease to be published. */
const project = (name, options) => ({
  test: {
    name,
    include: [`test/${name}/*.test.js`],
    testTimeout: HANG_GUARD,
    hookTimeout: HANG_GUARD,
    maxConcurrency: 2,
    ...options,
  },
});

export default {
  test: {
    reporters: base.test.reporters,
    projects: [
      project('checkout'),
      project('registry', { globalSetup: 'src/set-up.js' }),
      // These publish again, which moves `next`, so they wait for the others to finish.
      project('later', { globalSetup: 'src/set-up.js', sequence: { groupOrder: 1 } }),
    ],
  },
};
