import {
  OrreryError,
  requireArray,
  requireBoolean,
  requireChoice,
  requireInteger,
  requireName,
  requireNumber,
  requireOptions,
  show,
} from '@orrery/runtime/engine';

export type SandMaterialKind = 'empty' | 'solid' | 'powder' | 'liquid' | 'gas';
/** What a grid body meets. A platform can be passed from below and from the side. */
export type SandCollision = 'none' | 'solid' | 'platform' | 'liquid';

/** A material as you write it. Everything but `name`, `kind` and `palette` has a default. */
export interface SandMaterialOptions {
  /** Saves and blueprints find the material by this name. */
  readonly name: string;
  readonly kind: Exclude<SandMaterialKind, 'empty'>;
  /** Up to 64 colours, each `#rrggbb` or `#rrggbbaa`. A new cell takes one at random. */
  readonly palette: readonly string[];
  /**
   * kg/m³. Denser cells sink, and a gas below the 1.2 of air rises. Gases are below 50, and the rest 50 or more.
   * Default 2,500 for a solid, 2,000 for a powder, 1,000 for a liquid and 0.6 for a gas.
   */
  readonly density?: number;
  /** Reactions and brushes name these as `#tag`. A material's kind is a tag too. */
  readonly tags?: readonly string[];
  /** The most cells that it falls in a step, of which a second has 60, from 1 to 8. Default 4. */
  readonly fallSpeed?: number;
  /** Cells that a liquid runs in a step (1 to 16, default 6), or that a grain may roll on landing (default 2). */
  readonly spread?: number;
  /** The drop in cells that a grain needs to slide, from 1 to 3. Default 1, which piles at 45°. */
  readonly steepness?: number;
  /** The chance in a step that a full wind shifts it while it falls or rises. Default 1 for a gas, else 0. */
  readonly windage?: number;
  /** Explosions of less power leave it alone, and it shields what is behind it. Default 1 for a solid, else 0. */
  readonly hardness?: number;
  /** Whether a solid stays in the air when it is cut loose, and holds up what it touches. Default false. */
  readonly hangs?: boolean;
  /** How fast heat passes through it, from 0 to 1. Default 0.3, or 0.8 for a gas. */
  readonly conductivity?: number;
  /** °C. Makes it a source of heat or cold, whose cells always have this temperature. */
  readonly temperature?: number;
  /** What an explosion throws in its place. By default a solid leaves nothing, and others are thrown as they are. */
  readonly debris?: string;
  /** Default `solid` for solids and powders, `liquid` for liquids, and `none` for gases. */
  readonly collision?: SandCollision;
  /** The share of a body's `acceleration` that it gives underfoot, from 0 to 1. Default 1. */
  readonly friction?: number;
  /** How much a new cell may be darkened at random, from 0 to 1. Default 0.1. */
  readonly noise?: number;
  /** Rows of base-36 digits that index the palette. It tiles the world, and replaces the random choice. */
  readonly texture?: readonly string[];
  /** How brightly it shines in its own colour, from 0 to 1. Default 0. */
  readonly glow?: number;
  /** How much of the light through it is lost, from 0 to 1. Default 1, or 0.2 for a liquid and 0.1 for a gas. */
  readonly opacity?: number;
}

/** A checked material with every default filled in. */
export interface SandMaterial
  extends Required<Omit<SandMaterialOptions, 'kind' | 'debris' | 'texture' | 'temperature'>> {
  /** Its index in `world.materials`, and the low byte of its cells. */
  readonly id: number;
  readonly kind: SandMaterialKind;
  readonly temperature?: number;
  readonly debris?: string;
  readonly texture?: readonly string[];
}

export const AIR_DENSITY = 1.2;
const GAS_DENSITY_LIMIT = 50;
const MAX_TEXTURE_SIDE = 64;
const KEYS = [
  'name',
  'kind',
  'palette',
  'density',
  'tags',
  'fallSpeed',
  'spread',
  'steepness',
  'windage',
  'hardness',
  'hangs',
  'conductivity',
  'temperature',
  'debris',
  'collision',
  'friction',
  'noise',
  'texture',
  'glow',
  'opacity',
] as const;

const defaultsByKind = {
  solid: { density: 2500, spread: 0, windage: 0, hardness: 1, collision: 'solid', opacity: 1 },
  powder: { density: 2000, spread: 2, windage: 0, hardness: 0, collision: 'solid', opacity: 1 },
  liquid: { density: 1000, spread: 6, windage: 0, hardness: 0, collision: 'liquid', opacity: 0.2 },
  gas: { density: 0.6, spread: 0, windage: 1, hardness: 0, collision: 'none', opacity: 0.1 },
} as const;

export function invalidConfig(operation: string, problem: string, path?: string): OrreryError {
  return new OrreryError('invalid-config', operation, problem, { path });
}

export function requireColor(operation: string, name: string, color: unknown): string {
  if (typeof color === 'string' && /^#([\da-f]{6}|[\da-f]{8})$/i.test(color)) return color.toLowerCase();
  throw invalidConfig(operation, `must be #rrggbb or #rrggbbaa, but is ${show(color)}.`, name);
}

/** °C. With any ambient temperature, the difference fits the heat layer's 16 bits. */
export function requireTemperature(operation: string, name: string, degrees: unknown): number {
  return requireNumber(operation, name, degrees, -273, 1800);
}

function requirePlainName(operation: string, name: string, value: unknown): string {
  const text = requireName(operation, name, value);
  if (!text.startsWith('#')) return text;
  throw invalidConfig(
    operation,
    `${name} is ${show(text)}. Leave out the #, which marks a tag where one is used.`,
  );
}

function checkTexture(operation: string, name: string, texture: readonly string[], colors: number): string[] {
  const rows = [...requireArray(operation, name, texture, 0, MAX_TEXTURE_SIDE)];
  const isValid = (row: unknown): boolean =>
    typeof row === 'string' &&
    row.length === rows[0]!.length &&
    row.length > 0 &&
    row.length <= MAX_TEXTURE_SIDE &&
    [...row].every((digit) => Number.parseInt(digit, 36) < colors);
  if (rows.length > 0 && rows.every(isValid)) return rows;
  const problem = `must be rows of one length, up to ${MAX_TEXTURE_SIDE}, of digits below the palette's ${colors} colours.`;
  throw invalidConfig(operation, problem, name);
}

export function checkMaterial(operation: string, options: SandMaterialOptions, id: number): SandMaterial {
  requireOptions(operation, options, KEYS);
  const name = requirePlainName(operation, "a material's name", options.name);
  const at = (key: string): string => `${name}.${key}`;
  const kind = requireChoice(operation, at('kind'), options.kind, ['solid', 'powder', 'liquid', 'gas']);
  const defaults = defaultsByKind[kind];
  const share = (
    key: 'windage' | 'friction' | 'noise' | 'glow' | 'opacity' | 'conductivity',
    fallback: number,
  ): number => requireNumber(operation, at(key), options[key] ?? fallback, 0, 1);
  const palette = requireArray(operation, at('palette'), options.palette, 0, 64).map((color, i) =>
    requireColor(operation, at(`palette[${i}]`), color),
  );
  if (palette.length === 0) throw invalidConfig(operation, 'needs at least one colour.', at('palette'));
  const [lightest, heaviest] = kind === 'gas' ? [0, GAS_DENSITY_LIMIT - 1] : [GAS_DENSITY_LIMIT, Infinity];
  const tags = requireArray(operation, at('tags'), options.tags ?? [], 0, 64);
  const collision = options.collision ?? defaults.collision;
  return {
    id,
    name,
    kind,
    palette,
    density: requireNumber(operation, at('density'), options.density ?? defaults.density, lightest, heaviest),
    tags: tags.map((tag) => requirePlainName(operation, at('tags'), tag)),
    fallSpeed: requireInteger(operation, at('fallSpeed'), options.fallSpeed ?? 4, 1, 8),
    spread: requireInteger(
      operation,
      at('spread'),
      options.spread ?? defaults.spread,
      +(kind === 'liquid'),
      16,
    ),
    steepness: requireInteger(operation, at('steepness'), options.steepness ?? 1, 1, 3),
    windage: share('windage', defaults.windage),
    hardness: requireNumber(operation, at('hardness'), options.hardness ?? defaults.hardness, 0),
    hangs: requireBoolean(operation, at('hangs'), options.hangs ?? false),
    conductivity: share('conductivity', kind === 'gas' ? 0.8 : 0.3),
    ...(options.temperature !== undefined && {
      temperature: requireTemperature(operation, at('temperature'), options.temperature),
    }),
    collision: requireChoice(operation, at('collision'), collision, ['none', 'solid', 'platform', 'liquid']),
    friction: share('friction', 1),
    noise: share('noise', 0.1),
    glow: share('glow', 0),
    opacity: share('opacity', defaults.opacity),
    ...(options.debris !== undefined && { debris: requireName(operation, at('debris'), options.debris) }),
    ...(options.texture !== undefined && {
      texture: checkTexture(operation, at('texture'), options.texture, palette.length),
    }),
  };
}

/** `empty` and `boundary`, which every world has first. */
export function createBuiltInMaterials(): SandMaterial[] {
  const empty = checkMaterial('', { name: 'empty', kind: 'gas', palette: ['#00000000'], noise: 0 }, 0);
  return [
    { ...empty, kind: 'empty', density: AIR_DENSITY, windage: 0, opacity: 0 },
    checkMaterial(
      '',
      { name: 'boundary', kind: 'solid', palette: ['#17181d'], noise: 0, hangs: true, conductivity: 0 },
      1,
    ),
  ];
}
