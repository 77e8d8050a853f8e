export { SandObject, type SandObjectOptions, type SandObjectView } from './sand/sand-object.js';
