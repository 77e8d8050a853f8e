import type { Room } from '../room/room.js';

/** A room whose tick is due, but which waits for a player's input, is asked again this soon. */
const WAITING_MILLISECONDS = 4;
/** Timeouts and checkpoints on their way need updates too, however slow the ticks are. */
const MAX_SLEEP_MILLISECONDS = 50;

interface Driving {
  /** While this is false, the room is held as if it were paused. */
  mayTick?(): boolean;
  /** The game has thrown, and the room has closed. */
  onError(error: unknown): void;
}

/** Updates a room when its ticks are due, until it closes. Returns the function that stops it sooner. */
export function driveRoom(room: Room, { mayTick, onError }: Driving): () => void {
  let updatedAt = performance.now();
  let isStopped = false;
  let timer = setTimeout(update, 0);

  function update(): void {
    if (room.isDisposed) return;
    const now = performance.now();
    const isHeld = !room.isPaused && mayTick?.() === false;
    try {
      room.isPaused ||= isHeld;
      room.update((now - updatedAt) / 1000);
    } catch (error) {
      return void onError(error);
    } finally {
      if (isHeld) room.isPaused = false;
    }
    updatedAt = now;
    if (isStopped) return;
    const due = isHeld ? Infinity : 1000 * room.secondsUntilTick;
    // Timers count whole milliseconds, and may be up to one early.
    const sleep = due > 0 ? Math.ceil(due - (performance.now() - now)) + 1 : WAITING_MILLISECONDS;
    timer = setTimeout(update, Math.max(0, Math.min(sleep, MAX_SLEEP_MILLISECONDS)));
  }

  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}
