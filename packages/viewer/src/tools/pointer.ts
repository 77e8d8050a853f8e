import type { Drag, PointerPick } from '@orrery/toolkit/view';
import { batch } from '@preact/signals';
import type { Session } from '../session/session.js';

/** `isDragging` asks for a pick in the plane of the last one that was made without it. */
export type Picker = (event: PointerEvent, isDragging: boolean) => PointerPick;

/** Pixels that a click may wander. */
const CLICK_SLOP = 4;

/** Feeds a canvas's pointer to the session's tool, until `signal` aborts. */
export function bindPointer(
  canvas: HTMLCanvasElement,
  session: Session,
  pick: Picker,
  signal: AbortSignal,
): void {
  let pressed: PointerEvent | undefined;
  let drag: Drag | undefined;

  function hover(picked: PointerPick | undefined): void {
    const { tool } = session;
    const cell = picked?.cell;
    batch(() => {
      session.hover.value = picked;
      session.cursor.value =
        picked && tool?.cursorAt
          ? tool.cursorAt(picked)
          : cell && { grid: cell.grid, box: { min: cell.voxel, max: cell.voxel } };
    });
  }

  /** A tool that does nothing says why. */
  function explainMiss({ cell, point }: PointerPick): void {
    const { label, target, hint } = session.tool!;
    if (!target || cell) return;
    const [grid] = session.gridsOf(target);
    const subject = grid?.view.label.toLowerCase();
    const problem = grid
      ? session.display.isShown(target) || session.view?.id === 'slice'
        ? `works on the ${subject} grid, and the pointer is outside it.`
        : `works on the ${subject} grid, which is hidden. Show it under View.`
      : point
        ? `found nothing to work on there. ${hint()}`
        : 'cannot be used there. Point into the 3D view.';
    session.messages.announce('info', `${label} ${problem}`);
  }

  function click(picked: PointerPick): void {
    session.tool!.click!(picked);
    if (!picked.point) explainMiss(picked);
  }

  const listeners: Record<string, (event: PointerEvent) => void> = {
    pointerdown(event) {
      const { tool } = session;
      if (event.button !== 0 || !tool) return;
      pressed = event;
      if (!tool.press) return;
      canvas.setPointerCapture(event.pointerId);
      const picked = pick(event, false);
      drag = tool.press(picked);
      if (!drag) explainMiss(picked);
      hover(picked);
    },
    pointermove(event) {
      // Any other drag is the camera's.
      if (event.buttons !== 0 && !drag) return;
      const picked = pick(event, drag !== undefined);
      drag?.move?.(picked);
      hover(picked);
    },
    pointerup(event) {
      if (event.button !== 0 || !pressed) return;
      const isClick =
        Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) <= CLICK_SLOP;
      if (drag) drag.end?.(pick(event, true));
      else if (isClick && session.tool?.click) click(pick(event, false));
      pressed = drag = undefined;
      hover(pick(event, false));
    },
    pointercancel() {
      session.tool?.cancel?.();
      pressed = drag = undefined;
    },
    pointerleave: () => hover(undefined),
    contextmenu: (event) => event.preventDefault(),
  };
  for (const [type, listener] of Object.entries(listeners))
    canvas.addEventListener(type, listener as EventListener, { signal });
  signal.addEventListener('abort', () => hover(undefined));
}
