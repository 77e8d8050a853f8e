export type { SandFrame } from './frames.js';
export { type SandOperations, sandPlugin } from './plugin.js';
