import { Int3 } from '@orrery/maths';
import {
  dragBox,
  type Grid,
  type GridBox,
  Select,
  set,
  Toggle,
  type Tool,
  type ViewSession,
} from '@orrery/toolkit/view';
import { signal } from '@preact/signals';
import { Link, Spline } from 'lucide-preact';
import type { GasFrame } from '../readings/frames.js';

const simulationOf = ({ grid }: GridBox): number => (grid as Grid<GasFrame>).simulation;

export function createLinkTools(session: ViewSession): Tool[] {
  const { pinnedCursor: first } = session;
  const quarterTurns = signal(0);
  const flipU = signal(false);
  const flipV = signal(false);
  /** The face that is being dragged out. */
  const dragged = signal<GridBox | undefined>();

  /** Keeps the first of two picks, and hands both to `link` at the second. */
  function take(
    face: GridBox,
    link: (from: GridBox, to: GridBox) => Promise<{ id: number } | undefined>,
  ): void {
    const from = first.value;
    first.value = from ? undefined : face;
    if (!from) return;
    const { member } = face.grid;
    if (from.grid.member !== member)
      session.messages.announce('error', 'Both ends must be in one gas world.');
    else
      void link(from, face).then((made) => made && session.select({ type: 'object', member, id: made.id }));
  }

  /** A click stands for a face of the first one's size. */
  function widen(face: GridBox): GridBox {
    const model = first.value?.box;
    if (!model || !Int3.equals(face.box.min, face.box.max)) return face;
    return {
      ...face,
      box: { min: face.box.min, max: Int3.add(face.box.min, Int3.sub(model.max, model.min)) },
    };
  }

  const shared = {
    target: 'gas',
    cancel() {
      first.value = dragged.value = undefined;
    },
  } as const;

  const portal: Tool = {
    ...shared,
    id: 'portal',
    label: 'Portal',
    icon: Spline,
    shortcut: 'p',
    hint: () =>
      first.value ? 'Now click the other end. Esc cancels.' : 'Click two open voxels to link them.',
    click({ cell }) {
      if (!cell) return;
      take({ grid: cell.grid, box: { min: cell.voxel, max: cell.voxel } }, (from, to) =>
        session.edit({
          op: 'createPortal',
          member: to.grid.member,
          first: { simulation: simulationOf(from), ...from.box.min },
          second: { simulation: simulationOf(to), ...to.box.min },
        }),
      );
    },
  };

  const createDock = (from: GridBox, to: GridBox): Promise<{ id: number } | undefined> =>
    session.edit({
      op: 'createDock',
      member: to.grid.member,
      first: { simulation: simulationOf(from), ...from.box },
      second: { simulation: simulationOf(to), ...to.box },
      quarterTurns: quarterTurns.value,
      flipU: flipU.value,
      flipV: flipV.value,
    });

  const dock: Tool = {
    ...shared,
    id: 'dock',
    label: 'Dock',
    icon: Link,
    shortcut: 'k',
    hint: () =>
      first.value ? 'Now click or drag out the other face. Esc cancels.' : 'Drag out a face of open voxels.',
    cursorAt: ({ cell }) =>
      dragged.value ?? (cell && widen({ grid: cell.grid, box: { min: cell.voxel, max: cell.voxel } })),
    press: ({ cell }) =>
      cell &&
      dragBox(cell, (box, isDone) => {
        const face = widen({ grid: cell.grid, box });
        dragged.value = isDone ? undefined : face;
        if (isDone) take(face, createDock);
      }),
    Options: () => (
      <>
        <Select
          label="Turn"
          value={quarterTurns.value}
          options={[0, 1, 2, 3].map((turns) => [turns, `${90 * turns}°`])}
          onChange={set(quarterTurns)}
        />
        <Toggle label="Flip across" value={flipU.value} onChange={set(flipU)} />
        <Toggle label="Flip along" value={flipV.value} onChange={set(flipV)} />
      </>
    ),
  };
  return [portal, dock];
}
