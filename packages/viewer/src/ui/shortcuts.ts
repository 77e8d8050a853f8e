import type { Shortcut } from '@orrery/toolkit/view';
import type { Session } from '../session/session.js';

const stride = ({ key, shiftKey }: KeyboardEvent): number =>
  (key === 'ArrowLeft' ? -1 : 1) * (shiftKey ? 10 : 1);

function backOut(session: Session): void {
  if (session.messages.notice.value) session.messages.dismiss();
  else if (session.pinnedCursor.value) session.tool?.cancel?.();
  else if (session.tool !== session.tools.value[0]) session.toolId.value = '';
  else if (session.display.focus.value) session.display.clearFocus();
  else session.select(undefined);
}

export function listShortcuts(session: Session): Shortcut[] {
  const { playback, files, display, viewId, views, dialog } = session;
  return [
    { keys: [' '], label: 'Space', does: 'Play or pause', run: () => playback.toggle() },
    {
      keys: ['ArrowLeft', 'ArrowRight'],
      label: '← →',
      does: 'Step a tick, or ten with Shift',
      run: (event) => playback.step(stride(event)),
    },
    {
      keys: ['Home', 'End'],
      label: 'Home End',
      does: 'Go to the start or the end',
      run: ({ key }) => playback.scrub(key === 'Home' ? 0 : Infinity),
    },
    {
      keys: ['[', ']'],
      label: '[ ]',
      does: 'Slower or faster',
      run: ({ key }) => playback.changeSpeed(key === '[' ? -1 : 1),
    },
    { keys: [], label: 'Ctrl Z', does: 'Undo, or with Shift redo', run() {} },
    { keys: ['n'], label: 'N', does: 'Branch from here', run: () => void playback.branch() },
    {
      keys: ['e'],
      label: 'E',
      does: 'Export this branch as a replay',
      run: () => void (playback.isAvailable && files.download('replay')),
    },
    {
      keys: ['1', '2', '3'],
      label: '1 2 3',
      does: 'Choose the view',
      run({ key }) {
        viewId.value = views.value[Number(key) - 1]?.id ?? viewId.value;
      },
    },
    {
      keys: ['PageUp', 'PageDown'],
      label: 'PgUp PgDn',
      does: 'Move the slice',
      run: ({ key }) => display.moveSlice(key === 'PageUp' ? 1 : -1),
    },
    { keys: ['f'], label: 'F', does: 'Fit the view', run: () => display.fit() },
    {
      keys: ['Escape'],
      label: 'Esc',
      does: 'Cancel, leave the tool, clear the focus',
      run: () => backOut(session),
    },
    {
      keys: ['?'],
      label: '?',
      does: 'Show these shortcuts',
      run() {
        dialog.value = 'shortcuts';
      },
    },
    ...session.parts.value.shortcuts,
  ];
}

/** Whether the focused control has its own use for a key. */
function isTaken(target: Element, key: string, cameByKeyboard: boolean): boolean {
  if (target.closest('dialog') || target.matches('input[type=text], input[type=number], textarea'))
    return true;
  const moves = /^(Arrow|Page|Home|End)/.test(key);
  if (target.matches('select')) return moves || cameByKeyboard;
  if (target.matches('input[type=range]')) return moves;
  // After a click, Space should play and not press the same button again.
  return key === ' ' && cameByKeyboard && target.matches('button, input, summary');
}

/** Takes keys while the viewer is the last thing that was used, so that a host page keeps its own. */
export function bindShortcuts(root: HTMLElement, session: Session, signal: AbortSignal): void {
  const page = root.ownerDocument;
  let isActive = false;
  const follow = (event: Event): void => {
    isActive = event.composedPath().includes(root);
    if (event.type === 'pointerdown') root.classList.add('pointing');
  };
  for (const type of ['pointerdown', 'focusin'])
    page.addEventListener(type, follow, { signal, capture: true });
  page.addEventListener(
    'keydown',
    (event) => {
      const key = event.key?.length === 1 ? event.key.toLowerCase() : event.key;
      // A control that is removed or disabled leaves the focus on the body.
      const isHere = event.composedPath().includes(root) || (isActive && event.target === page.body);
      const target = event.composedPath()[0] as Element;
      if (key === 'Tab') root.classList.remove('pointing');
      if (isHere && key === 'Escape' && target.matches('input') && !target.closest('dialog')) root.focus();
      // AltGr, which some keyboards need for brackets, reports itself as Control and Alt.
      const isChord =
        event.metaKey || ((event.ctrlKey || event.altKey) && !event.getModifierState('AltGraph'));
      if (!isHere || isTaken(target, key, !root.classList.contains('pointing'))) return;
      if (isChord && !event.altKey && (key === 'z' || key === 'y')) {
        event.preventDefault();
        void session.playback.go(key === 'y' || event.shiftKey ? 'redo' : 'undo');
      }
      if (isChord) return;
      const shortcut = listShortcuts(session).find(({ keys }) => keys.includes(key));
      const tool = session.tools.value.find((each) => each.shortcut === key);
      if (shortcut) shortcut.run(event);
      else if (tool) session.toolId.value = tool.id;
      else return;
      event.preventDefault();
    },
    { signal },
  );
}
