export type { SandLight } from './render/point-lights.js';
export { type SandPicture, SandRenderer } from './render/renderer.js';
export type { SandLook, SandView } from './render/view.js';
