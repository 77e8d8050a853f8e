import {
  ashQualities,
  type BitField,
  cellLayout,
  contaminationBehaviors,
  environmentLayout,
  materialClasses,
  materialLayout,
  parameterNames,
  transportLayout,
} from '@orrery/fire-core/internal';

export const WORKGROUP_SIZE = 256;

/** The words at the start of `marks`: two counts, then the arguments of the indirect dispatch. */
export const COUNTER_WORDS = 5;

/** The uniforms besides the parameters. All are 32-bit integers. */
export const stepUniformNames = [
  'width',
  'height',
  'depth',
  'cellCount',
  'windX',
  'windY',
  'flameKey',
  'emberKey',
  'riseKey',
  'driftKey',
  'commitOffset',
  'commitCount',
  'editCount',
  'previousCount',
  'previousOffset',
  'frontierOffset',
  'slotOffset',
  'slotLength',
  'surveysAll',
  'stepsAll',
  'hasFirebreaks',
] as const;

const constantName = (name: string): string =>
  name.replace(/[A-Z]/g, '_$&').replaceAll('-', '_').toUpperCase();

/** For a field `fuel`: the mask `FUEL`, the reader `fuelOf` and the writer `fuelSet`. */
function accessors(layout: Readonly<Record<string, BitField>>, offset: number = 0): string {
  return Object.entries(layout)
    .map(([name, { shift, bits, isSigned }]) => {
      const [low, mask] = [shift + offset, constantName(name)];
      const read = isSigned
        ? `i32(word << ${32 - low - bits}u) >> ${32 - bits}u`
        : `i32((word & ${mask}) >> ${low}u)`;
      return `const ${mask} = ${(((1 << bits) - 1) << low) >>> 0}u;
fn ${name}Of(word: u32) -> i32 { return ${read}; }
fn ${name}Set(word: u32, value: i32) -> u32 { return (word & ~${mask}) | (u32(value) << ${low}u); }`;
    })
    .join('\n');
}

function ids(prefix: string, names: readonly string[]): string {
  return names.map((name, id) => `const ${prefix}_${constantName(name)} = ${id};`).join('\n');
}

/** Bindings and the means to read a cell. Layouts come from fire-core, so the two sides cannot drift apart. */
export const prelude = (): string => /* wgsl */ `
struct Uniforms { ${[...stepUniformNames, ...parameterNames].map((name) => `${name}: i32`).join(', ')} }
struct Edit { index: i32, state: u32, material: u32, environment: u32, targetId: u32 }

@group(0) @binding(0) var<uniform> u: Uniforms;
// Four planes: states (the packed cell below the transport word), materials, environments and target ids.
@group(0) @binding(1) var<storage, read_write> planes: array<u32>;
// The counters, then a bit a cell for being in the frontier, then a bit a cell for an ember's landing.
@group(0) @binding(2) var<storage, read_write> marks: array<atomic<u32>>;
// Two lists of cells, which take turns at being this step's and the last one's.
@group(0) @binding(3) var<storage, read_write> frontier: array<i32>;
// x: the cell's index, its burn history from bit 24 and the fuel burnt from bit 28. y: its new state.
@group(0) @binding(4) var<storage, read_write> deltas: array<vec2u>;
@group(0) @binding(5) var<storage, read> edits: array<Edit>;

${accessors(cellLayout)}
${accessors(transportLayout, 16)}
${accessors(materialLayout)}
${accessors(environmentLayout)}
${ids('CLASS', materialClasses)}
${ids('QUALITY', ashQualities)}
${ids('BEHAVIOUR', contaminationBehaviors)}

const UP = vec3i(0, 0, 1);

fn layerSize() -> i32 { return u.width * u.height; }
fn indexOf(at: vec3i) -> i32 { return at.x + u.width * (at.y + u.height * at.z); }
fn isInside(at: vec3i) -> bool { return all(vec3u(at) < vec3u(vec3i(u.width, u.height, u.depth))); }
fn isSolid(state: u32) -> bool { return (state & TERRAIN) != 0u; }
fn isBurning(state: u32) -> bool { return (state & BURNING) != 0u; }
fn materialAt(index: i32) -> u32 { return planes[u.cellCount + index]; }
fn environmentAt(index: i32) -> u32 { return planes[2 * u.cellCount + index]; }

fn positionOf(index: i32) -> vec3i {
  let row = u32(index) / u32(u.width);
  let z = i32(row / u32(u.height));
  return vec3i(index - i32(row) * u.width, i32(row) - z * u.height, z);
}

// Bare rock surrounds the grid.
fn stateAt(at: vec3i) -> u32 {
  let inside = isInside(at);
  return select(TERRAIN, planes[select(0, indexOf(at), inside)], inside);
}

fn windIn(environment: u32) -> vec2i {
  let wind = vec2i(u.windX + windXOf(environment), u.windY + windYOf(environment));
  return clamp(wind, vec2i(-15), vec2i(15));
}

// The same as hashCell.
fn roll(index: i32, key: i32) -> u32 {
  var word = u32(index ^ key);
  word = (word ^ (word >> 16u)) * 0x7feb352du;
  word = (word ^ (word >> 15u)) * 0x846ca68bu;
  return word ^ (word >> 16u);
}

// Four rolls from 0 to 255. Adding one to 256ths and dropping the fraction rounds without bias.
fn rollBytes(index: i32, key: i32) -> vec4i {
  return vec4i((vec4u(roll(index, key)) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u));
}
`;
