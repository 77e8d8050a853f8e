declare const console: { error(...values: unknown[]): void };

export type ErrorHandler = (error: unknown) => void;

/** Runs a host's callback so that its failure stops nothing else, and returns whether it succeeded. */
export function isolate(callback: () => void, onError: ErrorHandler | undefined): boolean {
  try {
    callback();
    return true;
  } catch (error) {
    if (onError) isolate(() => onError(error), undefined);
    else console.error(error);
    return false;
  }
}
