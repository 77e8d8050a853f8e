// For Orrery's own packages. Nothing here is promised to users.

export { decodeText, requireContents } from './text.js';
