/** Tells one action of the user's from the next, so that all the edits of a stroke or a drag are undone together. */
export class Gestures {
  /** Whether a button is down on a view, as while a brush is held. */
  isHeld = false;
  #count = 0;

  get id(): string {
    return String(this.#count);
  }

  bind(root: HTMLElement, signal: AbortSignal): void {
    const options = { signal, capture: true };
    const press = (event: PointerEvent): void => {
      // A field takes effect as it is left, and the browser would leave it only after the tool had acted.
      const field = (root.getRootNode() as ShadowRoot).activeElement as HTMLElement | null;
      const isOnView = (event.target as Element).closest('.canvas') !== null;
      if (isOnView && field?.matches('input')) root.focus();
      this.#count++;
      this.isHeld = isOnView && event.button === 0;
    };
    const release = (): void => {
      this.isHeld = false;
    };
    root.addEventListener('pointerdown', press, options);
    root.addEventListener('keydown', () => this.isHeld || this.#count++, options);
    for (const type of ['pointerup', 'pointercancel'])
      root.ownerDocument.addEventListener(type, release, options);
  }
}
