export { type EcsOperations, ecsPlugin } from './plugin.js';
