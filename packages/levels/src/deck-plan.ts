import type { Int3 } from '@orrery/maths';
import { OrreryError } from '@orrery/runtime/engine';
import { decodeText, type FileContents } from '@orrery/runtime/text';
import { levelReader } from './text.js';

/** The values in `DeckPlan.tiles`. */
export const deckTiles = { void: 0, floor: 1, wall: 2, door: 3 } as const;

/**
 * Editors add and strip trailing blanks, so those never count: the margin of void on the right and below is as wide as
 * the one on the left and above.
 */
export interface DeckPlan {
  readonly format: 'deck-plan';
  /** Columns, rows and 1. */
  readonly size: Int3;
  /** Indexed by `x + y·columns`, where y is the row from the top. */
  readonly tiles: Uint8Array;
}

const MAX_SIDE = 4096;
const tileOf: Readonly<Record<string, number>> = {
  ' ': deckTiles.void,
  '.': deckTiles.floor,
  '#': deckTiles.wall,
  D: deckTiles.door,
};

function requireKnownCharacters(operation: string, text: string): void {
  const at = text.search(/[^ .#D\n]/);
  if (at < 0) return;
  const code = text.codePointAt(at)!;
  const glyph = String.fromCodePoint(code);
  const name =
    glyph === '\t' ? 'a tab' : /[\p{C}\p{Z}]/u.test(glyph) ? 'an invisible character' : `"${glyph}"`;
  let line = 1;
  for (let i = 0; i < at; i++) if (text[i] === '\n') line++;
  const column = at - text.lastIndexOf('\n', at);
  throw new OrreryError(
    'invalid-level',
    operation,
    `line ${line}, column ${column} has ${name} (U+${code.toString(16).toUpperCase().padStart(4, '0')}). A deck plan has only "#" for wall, "." for floor, "D" for a door and spaces for void.`,
  );
}

function requireWithinLimit(operation: string, length: number, name: string): void {
  if (length <= MAX_SIDE) return;
  throw new OrreryError(
    'limit-exceeded',
    operation,
    `the plan has more than ${MAX_SIDE} ${name}, which is the limit.`,
  );
}

export function parseDeckPlan(operation: string, source: string): DeckPlan {
  const text = source.replace(/\r\n?/g, '\n');
  requireKnownCharacters(operation, text);
  const rows = text
    .trimEnd()
    .split('\n', MAX_SIDE + 1)
    .map((row) => row.trimEnd());
  requireWithinLimit(operation, rows.length, 'rows');
  const drawn = rows.filter((row) => row !== '');
  if (drawn.length === 0) {
    throw new OrreryError(
      'invalid-level',
      operation,
      'the plan is empty. Draw walls with "#" and floor with ".".',
    );
  }
  const longest = Math.max(...drawn.map((row) => row.length));
  requireWithinLimit(operation, longest, 'columns');
  const leftMargin = Math.min(...drawn.map((row) => row.length - row.trimStart().length));
  const size = { x: longest + leftMargin, y: rows.length + rows.findIndex((row) => row !== ''), z: 1 };
  const tiles = new Uint8Array(size.x * size.y);
  rows.forEach((row, y) => {
    for (let x = 0; x < row.length; x++) tiles[x + y * size.x] = tileOf[row[x]!]!;
  });
  return { format: 'deck-plan', size, tiles };
}

/**
 * Reads a text map with one character a voxel. Editors add and strip trailing blanks, so they never count: the
 * margin of void on the right and below is as wide as the one on the left and above.
 */
export function readDeckPlan(source: FileContents): DeckPlan {
  return parseDeckPlan('readDeckPlan', decodeText(source, levelReader('readDeckPlan')));
}
