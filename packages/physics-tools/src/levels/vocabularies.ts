import type { Level } from '@orrery/levels';
import type { Vocabulary } from '@orrery/toolkit';

export type Role = 'empty' | 'solid' | 'crate' | 'one-way' | 'trigger' | 'fluid';

/** In a cell's byte, each role is 1 more than its place here. */
export const ROLES: readonly Role[] = ['empty', 'solid', 'crate', 'one-way', 'trigger', 'fluid'];
/** Where layers overlap, the later one wins. */
const RANKING: readonly Role[] = ['empty', 'fluid', 'trigger', 'one-way', 'solid', 'crate'];
const rankOf = (byte: number): number => RANKING.indexOf(ROLES[byte - 1]!);

const SOLID_WORDS =
  'solid wall door collision collider collide collidable block blocked obstacle hull window';
const EMPTY_WORDS = 'empty void space air sky cloud media background foreground decoration decor';

const cells: Vocabulary<string> = {
  words: {
    empty: `${EMPTY_WORDS} water`,
    solid: `${SOLID_WORDS} ground floor platform terrain`,
    crate: 'crate barrel',
  },
  overlay: (lower, upper) => (rankOf(lower) > rankOf(upper) ? lower : upper),
  guess: () => 'solid',
};

// Tiled maps are taken as seen from the side, so the ground is something to stand on.
const sideView: Vocabulary<string> = {
  ...cells,
  words: {
    ...cells.words,
    empty: EMPTY_WORDS,
    'one-way': 'oneway onewayplatform jumpthrough semisolid',
    trigger: 'trigger sensor zone pickup coin',
    fluid: 'fluid water',
  },
  hintsOf({ names, ownNames = [], hasShapes, outline }) {
    // Where a tileset's author has drawn shapes, a tile without any is scenery, unless it or its layer says otherwise.
    if (hasShapes === false) return [...ownNames, ...names.filter((name) => /colli|water|fluid/i.test(name))];
    return outline?.part ? names.filter((name) => !/foreground/i.test(name)) : names;
  },
  guess({ isBackdrop, hasShapes, outline }, named) {
    if (!outline) return isBackdrop || hasShapes !== undefined || named.has('solid') ? 'empty' : 'solid';
    const { part, object } = outline;
    if (part) return 'solid';
    if (object!.name || object!.className) return 'trigger';
    return object!.shape === 'tile' ? 'empty' : 'solid';
  },
};

export const vocabularies: Readonly<Record<Level['format'], Vocabulary<string>>> = {
  tiled: sideView,
  vox: cells,
  'deck-plan': { ...cells, words: { empty: 'void floor', solid: SOLID_WORDS, crate: 'crate' } },
};
