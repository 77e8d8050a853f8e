import base from '@orrery/vitest/config';

// These files share nothing but code, which one process need load and optimise only once.
export default { test: { ...base.test, isolate: false } };
