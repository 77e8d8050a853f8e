export { FireObject, type FireObjectOptions } from './fire/fire-object.js';
export { FireSprites } from './fire/sprites.js';
