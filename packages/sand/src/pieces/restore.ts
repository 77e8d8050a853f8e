import type { Block } from '@orrery/runtime';
import {
  badCheckpoint,
  frozenCopy,
  requireBoolean,
  requireField,
  requireInteger,
  requireNumber,
  type SavedBlocks,
} from '@orrery/runtime/engine';
import { BOUNDARY, COLOR_SHIFT, LOOK_MASK, MATERIAL_MASK, SHADE_MAX } from '../cells/bits.js';
import type { Config } from '../config.js';
import { requireVelocity } from '../edits/editor.js';
import { requirePoint } from '../edits/shapes.js';
import { asDamage } from '../state/load.js';
import { MAX_PIECE_CELLS, MAX_PIECE_SIDE, type Piece, type PieceCells, type PieceHeader } from './piece.js';
import type { Pieces } from './pieces.js';

const OPERATION = 'restoreCheckpoint';

function loadHeader(block: Block, lastId: number): PieceHeader {
  const header = block.header as unknown as PieceHeader;
  return asDamage(block.key, () => {
    const id = Number(block.key.slice('piece '.length));
    requireInteger(OPERATION, 'id', header?.id, 1, lastId);
    if (header.id !== id || block.key !== `piece ${id}`)
      throw badCheckpoint(`${block.key} holds another piece`);
    for (const key of ['parentId', 'version'] as const) requireInteger(OPERATION, key, header[key], 0);
    for (const key of ['isObstacle', 'rejoins'] as const) requireBoolean(OPERATION, key, header[key]);
    requireVelocity(OPERATION, header.velocity);
    requireNumber(OPERATION, 'spin', header.spin, -1000, 1000);
    requirePoint(OPERATION, 'pose', header.pose);
    requireNumber(OPERATION, 'pose.angle', header.pose.angle, -2e6, 2e6);
    return { ...frozenCopy(OPERATION, block.key, header) };
  });
}

function loadCells(block: Block, isObstacle: boolean, { catalog }: Config): PieceCells {
  const cells = requireField(block, 'cells', Uint32Array);
  const x = requireField(block, 'x', Int16Array, cells.length);
  const y = requireField(block, 'y', Int16Array, cells.length);
  const isHidden = requireField(block, 'isHidden', Uint8Array, cells.length);
  for (const [i, cell] of cells.entries()) {
    const material = catalog.materials[cell & MATERIAL_MASK];
    const isSolid =
      material?.kind === 'solid' && ((cell >> COLOR_SHIFT) & SHADE_MAX) < material.palette.length;
    const isOwn = isObstacle
      ? cell === BOUNDARY
      : isSolid && material.id > BOUNDARY && cell <= LOOK_MASK && i < MAX_PIECE_CELLS;
    const isInOrder = i === 0 || (y[i]! - y[i - 1]! || x[i]! - x[i - 1]!) > 0;
    if (
      !isOwn ||
      !isInOrder ||
      isHidden[i]! > 1 ||
      Math.max(Math.abs(x[i]!), Math.abs(y[i]!)) > 2 * MAX_PIECE_SIDE
    )
      throw badCheckpoint(
        `cell ${i} of ${block.key} is no solid, is out of order, or is too far from the others`,
      );
  }
  return { x, y, cells: cells.slice(), isHidden: isHidden.slice() };
}

/** Takes the pieces' blocks out of `blocks` and checks them. Returns what restores them, which keeps those that are unchanged. */
export function planPieces(
  pieces: Pieces,
  blocks: SavedBlocks,
  config: Config,
  isSameConfig: boolean,
): () => void {
  const own = blocks.take('pieces');
  const restoreQueue = pieces.queue.planRestore(blocks.take('cuts'), config);
  blocks.takeChanges('piece ');
  const header = (own ? own.header : { lastId: 0, isSearching: false }) as {
    lastId: number;
    isSearching: boolean;
  };
  asDamage('pieces', () => {
    requireInteger(OPERATION, 'lastId', header?.lastId, 0);
    requireBoolean(OPERATION, 'isSearching', header.isSearching);
  });
  const kept = new Set<Piece>();
  const incoming: { block: Block; header: PieceHeader; cells: PieceCells }[] = [];
  for (const block of blocks.under('piece ')) {
    const present = pieces.byId.get(Number(block.key.slice('piece '.length)));
    if (isSameConfig && present?.slot.holds(block)) {
      kept.add(present);
      continue;
    }
    const loaded = loadHeader(block, header.lastId);
    incoming.push({ block, header: loaded, cells: loadCells(block, loaded.isObstacle, config) });
  }
  return () => {
    for (const piece of pieces.byId.values()) if (!kept.has(piece)) pieces.remove(piece);
    const all = [...kept];
    for (const { block, header, cells } of incoming) {
      all.push(pieces.build(header, cells));
      all.at(-1)!.slot.adopt(block);
    }
    pieces.byId.clear();
    for (const piece of all.sort((a, b) => a.header.id - b.header.id))
      pieces.byId.set(piece.header.id, piece);
    pieces.lastId = header.lastId;
    pieces.isSearching = header.isSearching;
    pieces.slot.adopt(own);
    restoreQueue();
  };
}
