// For Orrery's own packages. Nothing here is promised to users.

export { levelReader } from './text.js';
export { hasVoxMark } from './vox/chunks.js';
