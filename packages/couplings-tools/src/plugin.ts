import type { Plugin } from '@orrery/toolkit';
import { couplingKinds } from './members.js';
import { demolition } from './scenes/demolition.js';
import { everything } from './scenes/everything.js';

/** Its scene `everything` has every engine, so it goes with the plug-ins of all five. */
export const couplingsPlugin: Plugin = {
  name: 'couplings',
  memberKinds: couplingKinds,
  scenes: [everything, demolition],
};
