// A burst removes one piece, and leaves a leak on each open end beside it, until a piece is laid or cut there.
import { Int3 } from '@orrery/maths';
import { leak } from '../kinds/valves.js';
import { byWeakness, type Network, type Piece, pieceKeyOf } from '../pipes/piece.js';
import { showPosition } from '../positions.js';
import type { StationEvent, StationState } from './station-state.js';

function* leaksOf({ leaks }: StationState): Generator<{ name: string; gap: string; end: string }> {
  for (const { name, data } of leaks) {
    const end = data.ports.pipe;
    if (typeof end === 'object' && end?.layer)
      yield { name, gap: pieceKeyOf(end.layer, data.position), end: pieceKeyOf(end.layer, end) };
  }
}

export function burst(station: StationState, { key, layer, position }: Piece): StationEvent {
  station.plumbing.cut(key, station.cellAt(position));
  stopLeaks(station, new Set([key]));
  for (const end of station.pipes.neighborsOf(layer, position)) {
    station.changeDevice('burstPipe', `leak@${key}/${showPosition(Int3.sub(end.position, position))}`, {
      kind: leak.name,
      createdAt: station.core.tickCount,
      position: Object.freeze(position),
      ports: Object.freeze({ pipe: Object.freeze({ ...end.position, layer }) }),
      settings: leak.settings,
      state: Object.freeze({}),
    });
  }
  return { type: 'burst', position, layer };
}

/** Removes the leaks into some places, and those whose own piece has gone. */
export function stopLeaks(station: StationState, pieceKeys: ReadonlySet<string>): void {
  for (const { name, gap, end } of leaksOf(station))
    if (pieceKeys.has(gap) || !station.pipes.pieces.has(end))
      station.changeDevice('layPipe', name, undefined);
}

/** The piece that gives way under a pressure. Walls hold the pieces in them, and a network that leaks needs no more. */
export function findBursting(station: StationState, network: Network, pressure: number): Piece | undefined {
  for (const { end } of leaksOf(station))
    if (station.pipes.pieces.get(end)?.network === network) return undefined;
  const { deck } = station;
  const isFree = ({ position }: Piece): boolean =>
    (deck?.sample(position)?.classification ?? 'solid') !== 'solid';
  return [...network.pieces]
    .filter((piece) => piece.burstPressure < pressure)
    .sort(byWeakness)
    .find(isFree);
}
