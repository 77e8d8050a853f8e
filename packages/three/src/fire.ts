export { FireSprites } from './fire/sprites.js';
