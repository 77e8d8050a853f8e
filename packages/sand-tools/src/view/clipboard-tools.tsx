import { Button, set, Toggle, type ViewSession } from '@orrery/toolkit/view';
import { ClipboardPaste, SquareDashed } from 'lucide-preact';
import type { Point, Rect, SandState } from './state.js';
import type { SandTool } from './tool.js';

function between(a: Point, b: Point): Rect {
  return {
    x: Math.min(a.x, b.x),
    y: Math.min(a.y, b.y),
    width: Math.abs(a.x - b.x) + 1,
    height: Math.abs(a.y - b.y) + 1,
  };
}

/** Select, with its Copy and Cut, and Paste. The clipboard outlasts the project, so cells can go to another world. */
export function createClipboardTools(session: ViewSession, state: SandState): SandTool[] {
  async function copy(cuts: boolean): Promise<void> {
    const { member } = state;
    const rect = state.selection.value;
    const copied = rect && (await session.read({ op: 'copySand', member, rect }));
    if (!copied) return;
    state.clipboard.value = copied.blueprint;
    if (!cuts) return;
    const { width, height, cells } = copied.blueprint;
    // One edit for both layers.
    const blueprint = { width, height, materials: ['empty'], cells: Array.from(cells, () => 0) };
    await session.edit({ op: 'pasteSand', member, x: rect.x, y: rect.y, blueprint, clears: true });
  }

  /** Where the clipboard would go, with its middle on a cell. */
  function placeAt(cell: Point | undefined): Rect | undefined {
    const { width = 0, height = 0 } = state.clipboard.value ?? {};
    return cell && width > 0
      ? { x: cell.x - (width >> 1), y: cell.y - (height >> 1), width, height }
      : undefined;
  }

  return [
    {
      id: 'sand-select',
      label: 'Select',
      icon: SquareDashed,
      shortcut: 's',
      hint: () => 'Drag a rectangle, then copy or cut it.',
      outlines: () => (state.selection.value ? [state.selection.value] : []),
      begin(first) {
        state.selection.value = between(first, first);
        return {
          move(cell) {
            state.selection.value = between(first, cell);
          },
        };
      },
      Options: () => (
        <>
          <Button
            label="Copy"
            isDisabled={!state.selection.value}
            onClick={() => void session.activity.during(() => copy(false))}
          />
          <Button
            label="Cut"
            isDisabled={!state.selection.value}
            onClick={() => void session.activity.during(() => copy(true))}
          />
        </>
      ),
    },
    {
      id: 'sand-paste',
      label: 'Paste',
      icon: ClipboardPaste,
      shortcut: 'p',
      hint: () => (state.clipboard.value ? 'Click to paste.' : 'Select some cells and copy them first.'),
      outlines: () => [placeAt(state.hover.value) ?? []].flat(),
      begin(cell) {
        const place = placeAt(cell);
        if (!place) return;
        const paste = {
          x: place.x,
          y: place.y,
          blueprint: state.clipboard.value!,
          clears: state.pasteClears.value,
        };
        void session.edit({ op: 'pasteSand', member: state.member, ...paste });
      },
      Options: () => (
        <Toggle label="Empty cells erase" value={state.pasteClears.value} onChange={set(state.pasteClears)} />
      ),
    },
  ];
}
