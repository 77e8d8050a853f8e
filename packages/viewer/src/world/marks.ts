import type { Int3 } from '@orrery/maths';
import { type Color, categoryColors, type VoxelBox } from '@orrery/sim-drawer/core';
import type { GridBox, LinkMark } from '@orrery/toolkit/view';
import type { Session } from '../session/session.js';

/** A box that both views outline over the world. */
export interface Mark extends GridBox {
  readonly color: Color;
  readonly label?: string;
}

const WHITE: Color = [255, 255, 255];
const SELECTED: Color = [255, 84, 112];
const FOCUSED: Color = [150, 156, 172];

export const cssColor = ([red, green, blue]: Color): string => `rgb(${red} ${green} ${blue})`;
export const probeColor = (index: number): Color => categoryColors[(index + 1) % categoryColors.length]!;
const boxOf = (voxel: Int3): VoxelBox => ({ min: voxel, max: voxel });

export const listLinkMarks = ({ grids }: Session): LinkMark[] =>
  grids.views.flatMap((view) => view.listLinks?.() ?? []);

export function listMarks(session: Session): Mark[] {
  const { grids, display } = session;
  const marks: Mark[] = [];
  const add = (key: string, box: VoxelBox, color: Color, label?: string): void => {
    const grid = grids.withKey(key);
    if (grid) marks.push({ grid, box, color, label });
  };
  const focus = display.focus.value;
  const selection = session.selection.value;
  if (focus) add(focus.gridKey, focus.box, FOCUSED);
  for (const { ends, color } of listLinkMarks(session))
    for (const { grid, voxel } of ends) add(grid.key, boxOf(voxel), color);
  session.probes.list.value.forEach(({ name, place }, index) => {
    if (place) add(place.gridKey, boxOf(place.voxel), probeColor(index), name);
  });
  if (selection?.type === 'voxel') add(selection.gridKey, boxOf(selection.voxel), SELECTED);
  const pinned = session.pinnedCursor.value;
  if (pinned) add(pinned.grid.key, pinned.box, SELECTED);
  const cursor = session.cursor.value;
  if (cursor && 'box' in cursor) add(cursor.grid.key, cursor.box, WHITE);
  return marks;
}
