import computeHashes from './cases/index.js';

// SpiderMonkey's shell has `scriptArgs` in place of `process`.
const args = /** @type {{ scriptArgs?: string[] }} */ (globalThis).scriptArgs ?? process.argv.slice(2);
console.log(JSON.stringify(computeHashes(args[0] ?? '')));
