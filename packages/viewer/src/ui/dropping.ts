import type { Session } from '../session/session.js';

/** Opens files that are dropped on `root`, which has the class `dropping` while they hover. */
export function bindDropping(root: HTMLElement, session: Session, signal: AbortSignal): void {
  // Entering a child leaves its parent, so only the count tells whether the files are still here.
  let depth = 0;
  function follow(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    if (event.type === 'dragenter') depth++;
    if (event.type === 'dragleave') depth--;
    if (event.type === 'drop') {
      depth = 0;
      void session.files.openPicked([...event.dataTransfer.files]);
    }
    root.classList.toggle('dropping', depth > 0);
  }
  for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const)
    root.addEventListener(type, follow, { signal });
}
