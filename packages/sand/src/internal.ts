// For the scalar statement of the rules, which the tests and benchmarks compare with. It promises nothing to users.
export { LEVELLING_BUDGET, Leveller } from './pools/leveller.js';
export { ChunkQueue } from './storage/chunk-queue.js';
