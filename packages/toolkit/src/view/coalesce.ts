/** Runs `work` one call at a time. Calls made meanwhile share one further run, and resolve when that has ended. */
export function coalesce(work: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let queued: Promise<void> | undefined;
  function start(): Promise<void> {
    queued = undefined;
    running = work().finally(() => {
      running = undefined;
    });
    return running;
  }
  return () => {
    if (!running && !queued) return start();
    queued ??= running!.then(start, start);
    return queued;
  };
}
