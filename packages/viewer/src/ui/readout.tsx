import { type Cell, formatVector, ReadoutCard, type StoredCell } from '@orrery/toolkit/view';
import type { JSX } from 'preact';
import { locate } from '../world/grids.js';
import { useSession } from './context.js';

export const titleOf = ({ grid, voxel }: Cell): string =>
  `${grid.view.cellName ?? 'Cell'} ${formatVector(voxel)}`;

function CellReadout(cell: StoredCell): JSX.Element | undefined {
  const { view } = cell.grid;
  const facts = view.describeCell ? view.describeCell(cell, true) : [];
  return facts && <ReadoutCard title={titleOf(cell)} facts={facts} />;
}

/** What lies under the pointer. */
export function Readout(): JSX.Element | undefined {
  const session = useSession();
  const { object, cell } = session.hover.value ?? {};
  const Card = object && session.engineOf(object.member)?.layer?.Readout;
  if (Card) return <Card {...object} />;
  // The pick holds the grid as it was when the pointer last moved.
  const grid = session.grids.withKey(cell?.grid.key);
  const stored = grid && locate({ grid, voxel: cell!.voxel });
  // Each kind's `describeCell` has its own hooks.
  return stored && <CellReadout key={grid.kind} {...stored} />;
}
