import type { Suite } from '../../measure.js';
import { raceRecolouring } from './recolour.js';

export const suite: Suite = {
  recolour() {
    const decks = raceRecolouring(true);
    const block = raceRecolouring(false);
    return {
      unit: 'ms',
      ours: decks.recolour,
      baseline: decks.remesh,
      baselineName: 'a full remesh',
      target: 0.2,
      details: {
        faces: decks.faceCount.toLocaleString('en-GB'),
        'as one block: faces': block.faceCount.toLocaleString('en-GB'),
        'as one block: ratio': block.recolour / block.remesh,
      },
    };
  },
};
