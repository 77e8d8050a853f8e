// For Orrery's own packages, in Node. Nothing here is promised to users.

export { replaceFile } from './replace-file.js';
