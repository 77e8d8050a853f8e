import type { Color, Int3, VoxelBox } from '@orrery/sim-drawer';
import { categoryColors } from '@orrery/sim-drawer';
import type { Session } from '../session/session.js';
import type { Cell } from '../tools/tool.js';
import { type Grid, gasGridKey, type LinkSetFrame } from './world-model.js';

/** A box that both views outline over the world. */
export interface Mark {
  readonly grid: Grid;
  readonly box: VoxelBox;
  readonly color: Color;
  readonly label?: string;
}

export interface LinkMark {
  readonly ends: readonly [Cell, Cell];
  readonly color: Color;
}

const WHITE: Color = [255, 255, 255];
const SELECTED: Color = [255, 84, 112];
const LINK: Color = [255, 120, 220];
const IDLE_LINK: Color = [150, 156, 172];

export const cssColor = ([red, green, blue]: Color): string => `rgb(${red} ${green} ${blue})`;
export const probeColor = (index: number): Color => categoryColors[(index + 1) % categoryColors.length]!;
const boxOf = (voxel: Int3): VoxelBox => ({ min: voxel, max: voxel });

export function listLinkMarks({ world, display, selection }: Session): LinkMark[] {
  if (!display.layers.value.links) return [];
  const selected = selection.value;
  const cellOf = (
    member: string,
    { simulation, x, y, z }: LinkSetFrame['links'][number]['first'],
  ): Cell[] => {
    const grid = world.gridWithKey(gasGridKey(member, simulation));
    return grid ? [{ grid, voxel: { x, y, z } }] : [];
  };
  return world.linkSets.value.flatMap(({ member, id, status, openFraction, links }) => {
    const isSelected = selected?.type === 'link-set' && selected.id === id && selected.member === member;
    const color = isSelected ? WHITE : status !== 'closing' && openFraction > 0 ? LINK : IDLE_LINK;
    return links.flatMap(({ first, second }) => {
      const [from, to] = [...cellOf(member, first), ...cellOf(member, second)];
      return from && to ? [{ ends: [from, to] as const, color }] : [];
    });
  });
}

export function listMarks(session: Session): Mark[] {
  const { world, display } = session;
  const marks: Mark[] = [];
  const add = (key: string, box: VoxelBox, color: Color, label?: string): void => {
    const grid = world.gridWithKey(key);
    if (grid) marks.push({ grid, box, color, label });
  };
  const focus = display.focus.value;
  const selection = session.selection.value;
  if (focus) add(focus.gridKey, focus.box, IDLE_LINK);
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
