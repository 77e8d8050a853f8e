// An endless land of hills over caves. Everything is made at rest, so that exploring it leaves nothing to save.
import {
  createNoise,
  defineBiome,
  definePass,
  defineStructure,
  Random,
  type SandBiome,
  type SandCanvas,
  type SandMaterialOptions,
  type SandPass,
  type SandPoint,
  type SandSite,
  standardMaterials,
} from '@orrery/sand';

const CHAMBER_SPACING = 116;
/** Below this, the rock is basalt and the pools are lava. */
const DEEP = 196;

export const caveMaterials: readonly SandMaterialOptions[] = [
  ...standardMaterials,
  {
    name: 'basalt',
    kind: 'solid',
    palette: ['#4a4450', '#443e4a', '#524a56'],
    noise: 0.15,
    hardness: 3,
    debris: 'gravel',
  },
  {
    name: 'gold',
    kind: 'solid',
    palette: ['#e8b93c', '#f6d365', '#c2932a'],
    noise: 0.2,
    glow: 0.15,
    debris: 'sand',
  },
  {
    name: 'crystal',
    kind: 'solid',
    palette: ['#7fe3ff', '#b58cff', '#d9f6ff'],
    glow: 0.9,
    opacity: 0.1,
    collision: 'none',
  },
  {
    name: 'moss',
    kind: 'solid',
    palette: ['#58f0a8', '#3ccf9a'],
    noise: 0.3,
    glow: 0.7,
    opacity: 0.2,
    hardness: 0,
    collision: 'none',
    tags: ['tinder'],
  },
  {
    name: 'lamp',
    kind: 'solid',
    palette: ['#ffd98a'],
    noise: 0,
    glow: 1,
    opacity: 0,
    collision: 'none',
    debris: 'fire',
  },
  {
    name: 'plank',
    kind: 'solid',
    palette: ['#a9793f', '#97683a'],
    collision: 'platform',
    tags: ['kindling', 'soluble'],
  },
];

const biomes = {
  surface: defineBiome({
    name: 'surface',
    sky: '#8cc0ee',
    ambient: '#8d93a6',
    light: { color: '#fff3d6', direction: { x: 0.35, y: 1 } },
  }),
  caves: defineBiome({
    name: 'caves',
    sky: '#16303c',
    ambient: '#4a506a',
    light: { color: '#5fa8c4', direction: { x: -0.2, y: 1 } },
  }),
  deep: defineBiome({
    name: 'deep',
    sky: '#4a160c',
    ambient: '#523e48',
    light: { color: '#ff7a3a', direction: { x: 0, y: -1 } },
  }),
};

export const caveBiomeAt = (_x: number, y: number): SandBiome =>
  y < 40 ? biomes.surface : y < DEEP ? biomes.caves : biomes.deep;

/** The noise fields of one seed. */
function createLand(seed: number) {
  const noise = (stream: number, scale: number, octaves: number) =>
    createNoise({ seed: Random.uint32At(seed, stream), scale, octaves });
  const hills = noise(0, 170, 3);
  return {
    seed,
    groundAt: (x: number): number => Math.round(24 * hills(x)) - 4,
    tunnels: noise(1, 120, 3),
    rough: noise(2, 22, 2),
    veins: noise(3, 30, 2),
  };
}

/** Near the middle of its square, so that chambers never meet. */
export function chamberAt(seed: number, column: number, row: number): SandPoint {
  const shift = (axis: number): number =>
    (Random.uint32At(seed, column, row, axis) % 13) + CHAMBER_SPACING / 2 - 6;
  return {
    x: column * CHAMBER_SPACING + shift(0),
    y: row * CHAMBER_SPACING + shift(1) + (row === 0 ? 24 : 0),
  };
}

type Land = ReturnType<typeof createLand>;

function layRock(canvas: SandCanvas, { groundAt, tunnels, rough, veins }: Land): void {
  for (let x = canvas.x; x < canvas.x + canvas.width; x++) {
    const ground = groundAt(x);
    const soilDepth = 13 + 6 * rough(x);
    for (let y = Math.max(canvas.y, ground); y < canvas.y + canvas.height; y++) {
      const depth = y - ground;
      if (depth < soilDepth) {
        canvas.set(x, y, depth < 3 ? 'grass' : 'soil');
        if (depth >= 3) canvas.set(x, y, 'soil', 'background');
        continue;
      }
      const bumps = rough(x, y);
      const rock = y + 24 * bumps > DEEP ? 'basalt' : 'stone';
      canvas.set(x, y, rock, 'background');
      // Tunnels follow the noise's zero line, and close up towards the soil.
      const width = Math.min(0.085 + 0.05 * bumps, (depth - 24) / 250);
      if (Math.abs(tunnels(x, 1.6 * y)) >= width) canvas.set(x, y, veins(x, 2 * y) > 0.74 ? 'gold' : rock);
      else if (bumps > 0.3 && Math.abs(tunnels(x, 1.6 * y + 3)) >= width) canvas.set(x, y, 'moss');
    }
  }
}

function growTree(canvas: SandCanvas, { x, y, random }: SandSite): void {
  const height = Random.int(random, 22, 40);
  const top = { x: x + Random.int(random, -3, 4), y: y - height };
  canvas.drawLine({ from: { x, y: y + 2 }, to: top, radius: 1.4, material: 'wood', layer: 'background' });
  for (let i = 0; i < 7; i++) {
    const center = { x: top.x + Random.int(random, -10, 11), y: top.y + Random.int(random, -9, 3) };
    canvas.fillCircle({ ...center, radius: Random.int(random, 4, 8), material: 'grass', replace: 'empty' });
  }
}

/** A hollow with a pool in a bowl of rock, and crystals on its roof. */
function digPool(canvas: SandCanvas, site: SandSite, { rough }: Land, liquid: string): void {
  const [halfWidth, halfHeight] = [Random.int(site.random, 32, 40), Random.int(site.random, 20, 27)];
  const rock = site.y > DEEP ? 'basalt' : 'stone';
  const level = site.y + 3;
  for (let y = Math.max(canvas.y, site.y - 40); y < Math.min(canvas.y + canvas.height, site.y + 40); y++) {
    for (let x = Math.max(canvas.x, site.x - 56); x < Math.min(canvas.x + canvas.width, site.x + 56); x++) {
      const [u, v] = [(x - site.x) / halfWidth, (y - site.y) / halfHeight];
      const distance = Math.sqrt(u * u + v * v) + 0.13 * rough(x, y);
      if (distance < 1) canvas.set(x, y, y < level ? 'empty' : liquid);
      else if (distance < 1.17 && y >= level - 2) canvas.set(x, y, liquid === 'acid' ? 'glass' : rock);
    }
  }
  for (let i = 0; i < 5 && liquid !== 'lava'; i++) {
    const along = Random.float(site.random, -0.7, 0.7);
    const from = {
      x: site.x + Math.round(along * halfWidth),
      y: site.y - Math.round(halfHeight * Math.sqrt(1 - along * along)) - 4,
    };
    const to = { x: from.x - Math.round(6 * along), y: from.y + Random.int(site.random, 8, 14) };
    canvas.drawLine({ from, to, radius: 1, material: 'crystal', color: i % 2 });
  }
}

function buildVault(canvas: SandCanvas, { x, y }: SandSite): void {
  const walls = { x: x - 38, y: y - 24, width: 76, height: 48 };
  canvas.fillRect({ ...walls, material: 'brick' });
  canvas.fillRect({ ...walls, material: 'brick', layer: 'background' });
  canvas.fillRect({ x: x - 33, y: y - 19, width: 66, height: 38, material: 'empty' });
  canvas.fillRect({ x: x - 33, y: y - 1, width: 44, height: 2, material: 'plank' });
  for (const post of [-20, 6])
    canvas.fillRect({ x: x + post, y: y - 19, width: 3, height: 38, material: 'wood', layer: 'background' });
  for (const lamp of [-26, 22]) canvas.fillCircle({ x: x + lamp, y: y - 16, radius: 2, material: 'lamp' });
  for (let row = 0; row < 11; row++)
    canvas.fillRect({ x: x + 20 - row, y: y + 8 + row, width: 2 * row + 1, height: 1, material: 'sand' });
  canvas.fillRect({ x: x - 28, y: y + 9, width: 12, height: 10, material: 'wood' });
}

export function createCavePasses(): SandPass[] {
  // A restore may bring another seed, so the land follows the canvas.
  let latest: Land | undefined;
  const landOf = (seed: number): Land => {
    if (latest?.seed !== seed) latest = createLand(seed);
    return latest;
  };
  return [
    definePass({ key: 'rock', version: 1, generate: (canvas) => layRock(canvas, landOf(canvas.seed)) }),
    defineStructure({
      key: 'trees',
      version: 1,
      spacing: 40,
      chance: 0.7,
      reach: 56,
      place: ({ x, seed }) => ({ x, y: landOf(seed).groundAt(x) }),
      build: growTree,
    }),
    defineStructure({
      key: 'chambers',
      version: 1,
      spacing: CHAMBER_SPACING,
      reach: 56,
      place: ({ x, y, seed }) =>
        y < 0 ? undefined : chamberAt(seed, Math.floor(x / CHAMBER_SPACING), Math.floor(y / CHAMBER_SPACING)),
      build(canvas, site) {
        const [column, row] = [Math.floor(site.x / CHAMBER_SPACING), Math.floor(site.y / CHAMBER_SPACING)];
        const kinds = [
          ['water', 'acid', 'oil', 'vault'],
          ['lava', 'vault', 'water', 'acid'],
        ][row] ?? ['lava', 'lava', 'vault', 'lava'];
        const kind = kinds[column & 3]!;
        if (kind === 'vault') buildVault(canvas, site);
        else digPool(canvas, site, landOf(site.seed), kind);
      },
    }),
  ];
}
