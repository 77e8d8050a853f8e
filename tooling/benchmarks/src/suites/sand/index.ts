import type { Suite } from '../../measure.js';

export const suite: Suite = {};
