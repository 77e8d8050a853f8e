export { couplingsPlugin } from './plugin.js';
