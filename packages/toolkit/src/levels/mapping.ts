import { type Level, outlinesOf, type TiledMap, type TiledOutline } from '@orrery/levels';
import { show, showChoices } from '@orrery/runtime/engine';
import { refuse } from '../operations/operation.js';
import { type Overlay, outlinePiece, type Piece, paintLevel } from './pieces.js';

const IGNORE = 'ignore';
const OTHERS = '*';
const MAX_NAMES_SHOWN = 30;

/** What a piece is called, and what it becomes. */
export type Mapping = Readonly<Record<string, string>>;

/** What the pieces of a level can become in one kind of simulation. */
export interface Vocabulary<Role extends string> {
  /** Each role, and the words that suggest it, split by spaces. A cell holds 1 + the place of its role here. */
  readonly words: Readonly<Record<Role, string>>;
  readonly overlay: Overlay;
  /** For a piece that neither the mapping nor a word settles. `named` holds the roles that those have given. */
  guess(piece: Piece, named: ReadonlySet<string | undefined>): Role;
  /** The names whose words count for a piece. Default: all. */
  hintsOf?(piece: Piece): readonly string[];
}

const keyOf = (name: string): string => name.normalize().toLowerCase();

/** "StoneWalls_2" has the words "stone" and "walls". */
function wordsOf(name: string): string[] {
  return keyOf(name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')).match(/\p{L}+/gu) ?? [];
}

function readRules(mapping: Mapping, choices: readonly string[]): Map<string, string> {
  for (const [name, role] of Object.entries(mapping)) {
    if (!choices.includes(role))
      refuse(`${show(name)} is mapped to ${show(role)}. The choices are ${showChoices(choices)}`);
  }
  return new Map(Object.entries(mapping).map(([name, role]) => [keyOf(name), role]));
}

function requireKnownNames(mapping: Mapping, names: ReadonlySet<string>): void {
  const keys = new Set([OTHERS, ...[...names].map(keyOf)]);
  const unknown = Object.keys(mapping).find((name) => !keys.has(keyOf(name)));
  if (unknown === undefined) return;
  const isNumber = (name: string): number => Number(/^#?[\da-f]*\d[\da-f]*$/.test(name));
  const known = [...names].filter(Boolean).sort((a, b) => isNumber(a) - isNumber(b));
  const rest = known.length > MAX_NAMES_SHOWN ? ' and more' : '';
  refuse(
    `nothing in the level is called ${show(unknown)}. It has ${showChoices(known.slice(0, MAX_NAMES_SHOWN))}${rest}`,
  );
}

/** Looks over the level's cells and `outlines`, and returns the function that gives each piece its role, or none. */
function planRoles<Role extends string>(
  level: Level,
  mapping: Mapping,
  vocabulary: Vocabulary<Role>,
  outlines: Iterable<Piece>,
): (piece: Piece) => Role | undefined {
  if (level.format === 'tiled' && /^(hexagonal|staggered)$/.test(level.orientation)) {
    refuse(
      `the tiles of a ${level.orientation} map do not meet as a square grid's do. Use an orthogonal or isometric map`,
    );
  }
  const { words, overlay } = vocabulary;
  const roles: string[] = Object.keys(words);
  const rules = readRules(mapping, [...roles, IGNORE]);
  const suggestions = new Map(
    Object.entries<string>(words).flatMap(([role, list]) =>
      list.split(' ').flatMap((word) => [word, `${word}s`, `${word}es`].map((form) => [form, role] as const)),
    ),
  );
  const firstIn = (table: ReadonlyMap<string, string>, keys: readonly string[]): string | undefined =>
    table.get(keys.find((key) => table.has(key)) ?? OTHERS);

  function namedRole(piece: Piece): string | undefined {
    const { names, isHidden } = piece;
    const keys = names.map(keyOf);
    // Designers hide their collision layers, and still mean them.
    if (isHidden && !keys.some((key) => rules.has(key) || /collision|collider/.test(key))) return IGNORE;
    // The last word of a name says what it is: a "wall door" is a door.
    return (
      firstIn(rules, keys) ??
      firstIn(
        suggestions,
        (vocabulary.hintsOf?.(piece) ?? names).flatMap((name) => [
          wordsOf(name).join(''),
          ...wordsOf(name).reverse(),
        ]),
      )
    );
  }

  const names = new Set<string>();
  const named = new Set<string | undefined>();
  const survey = (piece: Piece): number => {
    for (const name of piece.names) names.add(name);
    named.add(namedRole(piece));
    return 0;
  };
  paintLevel(level, survey, overlay);
  for (const piece of outlines) {
    for (const name of piece.names) names.add(name);
    // One object called "door" says nothing of the rest, but a layer of "Walls" does, and so do tiles' own shapes.
    const { layer, part } = piece.outline!;
    const role = part
      ? (namedRole(piece) ?? vocabulary.guess(piece, named))
      : namedRole({ names: [layer.name, layer.className, ...layer.groups], isHidden: !layer.isVisible });
    named.add(role);
  }
  requireKnownNames(mapping, names);
  return (piece) => {
    const role = namedRole(piece) ?? vocabulary.guess(piece, named);
    return role === IGNORE ? undefined : (role as Role);
  };
}

const byteOf = ({ words }: Vocabulary<string>, role: string | undefined): number =>
  1 + Object.keys(words).indexOf(role!);

/** For each cell of the level, 1 + the place of its role in the vocabulary, or 0 if it is empty. */
export function mapLevel<Role extends string>(
  level: Level,
  mapping: Mapping,
  vocabulary: Vocabulary<Role>,
): Uint8Array {
  const roleOf = planRoles(level, mapping, vocabulary, []);
  return paintLevel(level, (piece) => byteOf(vocabulary, roleOf(piece)), vocabulary.overlay);
}

/** As `mapLevel`, but a tile that has collision shapes leaves its cell empty. Those and the objects go to `visit`. */
export function mapOutlines<Role extends string>(
  map: TiledMap,
  mapping: Mapping,
  vocabulary: Vocabulary<Role>,
  visit: (outline: TiledOutline, role: Role) => void,
): Uint8Array {
  // A tile's shape is one piece, however often it stands on a layer.
  const pieces = new Map<unknown, Map<unknown, Piece>>();
  function pieceOf(outline: TiledOutline): Piece {
    const holder = outline.object ?? outline.layer;
    const parts = pieces.get(holder) ?? new Map<unknown, Piece>();
    if (!parts.has(outline.part)) pieces.set(holder, parts.set(outline.part, outlinePiece(outline)));
    return parts.get(outline.part)!;
  }
  const all = new Set<Piece>();
  for (const outline of outlinesOf(map)) all.add(pieceOf(outline));
  const roleOf = planRoles(map, mapping, vocabulary, all);
  const roles = new Map([...all].map((piece) => [piece, roleOf(piece)]));
  for (const outline of outlinesOf(map)) {
    const role = roles.get(pieceOf(outline));
    if (role) visit(outline, role);
  }
  return paintLevel(
    map,
    (piece) => (piece.hasShapes ? 0 : byteOf(vocabulary, roleOf(piece))),
    vocabulary.overlay,
  );
}
