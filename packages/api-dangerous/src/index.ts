export { type DangerousAccess, withDangerousAccess } from './access.js';
export type { DangerousChunk } from './chunk-view.js';
