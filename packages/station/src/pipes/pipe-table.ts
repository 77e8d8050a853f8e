// Pieces are saved in pages of 16³ voxels, each with its network's container. So a restore copies the pages that have
// changed, and never searches for what is connected.
import type { ContainerId } from '@orrery/api';
import { Int3 } from '@orrery/maths';
import type { Block } from '@orrery/runtime';
import {
  type BlockCache,
  type BlockSlot,
  badCheckpoint,
  requireField,
  requireInteger,
  type SavedBlocks,
} from '@orrery/runtime/engine';
import { requirePosition, showPosition } from '../positions.js';
import { Network, type Piece, type PipeBuild, pieceKeyOf, requireBuild, requireLayer } from './piece.js';

const PIPE_PREFIX = 'pipes/';

const PAGE: Int3 = { x: 16, y: 16, z: 16 };
const PAGE_KEY = /^pipes\/(-?\d+),(-?\d+),(-?\d+)\/(.+)$/s;
/** A piece is saved as its index in the page, its container, its millilitres, its conductance and its strength. */
const ROW = 5;

const STEPS: readonly Int3[] = [
  { x: -1, y: 0, z: 0 },
  { x: 1, y: 0, z: 0 },
  { x: 0, y: -1, z: 0 },
  { x: 0, y: 1, z: 0 },
  { x: 0, y: 0, z: -1 },
  { x: 0, y: 0, z: 1 },
];

interface Page {
  readonly slot: BlockSlot;
  readonly pieces: Set<Piece>;
}

type SavedPiece = [layer: string, position: Int3, build: PipeBuild, container: ContainerId];

const pageKeyOf = (layer: string, position: Int3): string =>
  `${PIPE_PREFIX}${showPosition(Int3.floorDiv(position, PAGE))}/${layer}`;

function savePage(pieces: ReadonlySet<Piece>): Float64Array {
  const rows = [...pieces].map(({ position, network, millilitres, conductance, burstPressure }) => [
    Int3.toIndex(Int3.floorMod(position, PAGE), PAGE),
    network.container,
    millilitres,
    conductance,
    burstPressure,
  ]);
  return Float64Array.from(rows.sort((a, b) => a[0]! - b[0]!).flat());
}

function readPage(block: Block): SavedPiece[] {
  const operation = 'restoreCheckpoint';
  const [, x, y, z, name] = PAGE_KEY.exec(block.key) ?? [];
  const layer = requireLayer(operation, `the layer of ${block.key}`, name);
  const origin = Int3.mul({ x: Number(x), y: Number(y), z: Number(z) }, PAGE);
  const values = requireField(block, 'pieces', Float64Array);
  if (values.length === 0 || block.key !== pageKeyOf(layer, origin))
    throw badCheckpoint(`${block.key} is malformed`);
  return Array.from({ length: Math.ceil(values.length / ROW) }, (_, row) => {
    const [index, container, millilitres = 0, conductance, burstPressure = 0] = values.subarray(row * ROW);
    const first = (values[(row - 1) * ROW] ?? -1) + 1;
    const offset = Int3.fromIndex(requireInteger(operation, `${block.key}.index`, index, first, 4095), PAGE);
    return [
      layer,
      requirePosition(operation, block.key, Int3.add(origin, offset)),
      requireBuild(operation, { volume: millilitres / 1e6, conductance, burstPressure }),
      requireInteger(operation, `${block.key}.container`, container, 1) as ContainerId,
    ];
  });
}

/** Every piece and network of a station. It knows nothing of their gas. */
export class PipeTable {
  readonly pieces: Map<string, Piece> = new Map();
  readonly networks: Map<ContainerId, Network> = new Map();
  /** Rises with every change, restores included. */
  revision: number = 0;
  readonly #pages = new Map<string, Page>();
  readonly #cache: BlockCache;
  readonly #onChange: (piece: Piece) => void;

  constructor(cache: BlockCache, onChange: (piece: Piece) => void) {
    this.#cache = cache;
    this.#onChange = onChange;
  }

  /** Always in the same order. */
  neighborsOf(layer: string, position: Int3): Piece[] {
    return STEPS.flatMap((step) => this.pieces.get(pieceKeyOf(layer, Int3.add(position, step))) ?? []);
  }

  /** Places a piece in a container's network, in place of any that was there. */
  put(layer: string, position: Int3, build: PipeBuild, container: ContainerId): Piece {
    const key = pieceKeyOf(layer, position);
    const old = this.pieces.get(key);
    if (old) this.remove(old);
    const network = this.networks.get(container) ?? new Network(container);
    const { millilitres, conductance, burstPressure } = build;
    const piece = { key, layer, position, millilitres, conductance, burstPressure, network };
    this.networks.set(container, network);
    this.pieces.set(key, piece);
    network.add(piece);
    this.#changePage(piece).pieces.add(piece);
    return piece;
  }

  remove(piece: Piece): void {
    const { network } = piece;
    this.pieces.delete(piece.key);
    network.remove(piece);
    if (!network.isAlive) this.networks.delete(network.container);
    const { pieces, slot } = this.#changePage(piece);
    pieces.delete(piece);
    if (pieces.size > 0) return;
    slot.remove();
    this.#pages.delete(slot.key);
  }

  /** Takes its changed pages out of `blocks`, checks them, and returns the function that loads them. */
  planRestore(blocks: SavedBlocks): () => void {
    const changes = blocks
      .takeChanges(PIPE_PREFIX)
      .map(([key, block]) => ({ key, block, pieces: block ? readPage(block) : [] }));
    return () => {
      for (const { key, block, pieces } of changes) {
        for (const piece of this.#pages.get(key)?.pieces ?? []) this.remove(piece);
        for (const piece of pieces) this.put(...piece);
        this.#pages.get(key)?.slot.adopt(block);
      }
    };
  }

  #changePage(piece: Piece): Page {
    const key = pageKeyOf(piece.layer, piece.position);
    let page = this.#pages.get(key);
    if (!page) {
      const pieces = new Set<Piece>();
      page = { pieces, slot: this.#cache.add(key, () => ({ fields: { pieces: savePage(pieces) } })) };
      this.#pages.set(key, page);
    }
    page.slot.markChanged();
    this.revision++;
    this.#onChange(piece);
    return page;
  }
}
