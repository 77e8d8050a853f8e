import {
  type EngineRules,
  requireArray,
  requireInteger,
  requireNumber,
  requireOptions,
} from '@orrery/runtime/engine';
import type { SandLooseSearch, SandPieceMove } from './api.js';
import { requirePose, type SandPieceOptions } from './options.js';
import { MAX_PIECE_CELLS, MAX_PIECES } from './piece.js';
import type { Pieces } from './pieces.js';

export function pieceCommands(pieces: Pieces): EngineRules['commands'] {
  return {
    createPiece: (options: SandPieceOptions) => pieces.create(options),
    movePieces(args: { moves: readonly SandPieceMove[]; seconds?: number }) {
      const operation = 'movePieces';
      const { moves, seconds = 1 } = requireOptions(operation, args, ['moves', 'seconds']);
      const frames = new Map<number, [number, number, number]>();
      for (const move of requireArray(operation, 'moves', moves, 0, 2 ** 24)) {
        pieces.require(operation, move?.id);
        frames.set(move.id, requirePose(operation, move.x, move.y, move.angle));
      }
      pieces.move(frames, 1 / requireNumber(operation, 'seconds', seconds, 1e-6));
    },
    cutLoosePieces(search: SandLooseSearch) {
      const operation = 'cutLoosePieces';
      requireOptions(operation, search, ['budget', 'maxCells', 'maxPieces']);
      pieces.cutLoose(
        requireInteger(operation, 'budget', search.budget ?? 4096, 0, 2 ** 30),
        requireInteger(operation, 'maxCells', search.maxCells ?? MAX_PIECE_CELLS, 1, MAX_PIECE_CELLS),
        requireInteger(operation, 'maxPieces', search.maxPieces ?? 1024, 0, MAX_PIECES),
      );
    },
    rejoinPiece: (args: { id: number }) => pieces.rejoin(pieces.require('rejoinPiece', args?.id)),
    destroyPiece: (args: { id: number }) => pieces.destroy(pieces.require('destroyPiece', args?.id)),
  };
}
