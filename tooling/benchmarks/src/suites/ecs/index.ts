import type { Suite } from '../../measure.js';
import { checkpoint } from './checkpoint.js';
import { addRemove, createDestroy } from './churn.js';
import { iterate, iterateFragmented } from './iterate.js';
import { checked, iterateDefault } from './ordinary.js';
import { memory, million } from './scale.js';

export const suite: Suite = {
  'iterate-default': iterateDefault,
  checked,
  iterate,
  'iterate-fragmented': iterateFragmented,
  'add-remove': addRemove,
  'create-destroy': createDestroy,
  memory,
  checkpoint,
  million,
};
