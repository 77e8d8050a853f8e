import type { Room } from '../room/room.js';

/** A room whose tick is due, but which waits for a player's input, is asked again this soon. */
const WAITING_MILLISECONDS = 4;
/** Timeouts and checkpoints on their way need updates too, however slow the ticks are. */
const MIN_UPDATE_RATE = 20;
/** Rooms that tick one after another find the game's code in the CPU's caches. Too many would hold up the sockets. */
const ROOMS_IN_BATCH = 8;
/** Its multiples spread any number of batches evenly over a tick. */
const GOLDEN_RATIO = 0.618034;

/** How many rooms of this process each batch has. */
const batches: number[] = [];

interface Driving {
  /** While this is false, the room is held as if it were paused. */
  mayTick?(): boolean;
  /** The game has thrown, and the room has closed. */
  onError(error: unknown): void;
}

/** Updates a room once a tick, until it closes. Returns the function that stops it sooner. */
export function driveRoom(room: Room, { mayTick, onError }: Driving): () => void {
  const free = batches.findIndex((count) => count < ROOMS_IN_BATCH);
  const batch = free < 0 ? batches.push(0) - 1 : free;
  batches[batch]!++;
  let updatedAt = performance.now();
  let timer: NodeJS.Timeout | undefined = setTimeout(update, 0);

  function stop(): void {
    if (timer) batches[batch]!--;
    clearTimeout(timer);
    timer = undefined;
  }

  function update(): void {
    if (room.isDisposed) return void stop();
    const tickRate = room.tickRate ?? MIN_UPDATE_RATE;
    const rate = tickRate * Math.ceil(MIN_UPDATE_RATE / tickRate);
    // The room's time passes in whole steps, so that each tick falls due at a step and not just after one.
    const stepAt = (milliseconds: number): number => (milliseconds * rate) / 1000 + batch * GOLDEN_RATIO;
    const now = performance.now();
    const step = Math.floor(stepAt(now));
    const isHeld = !room.isPaused && mayTick?.() === false;
    try {
      room.isPaused ||= isHeld;
      room.update((step - Math.floor(stepAt(updatedAt))) / rate);
    } catch (error) {
      stop();
      return void onError(error);
    } finally {
      if (isHeld) room.isPaused = false;
    }
    updatedAt = now;
    // Timers count whole milliseconds, and may be up to one early.
    const sleep = Math.max(0, Math.ceil((1000 * (step + 1 - stepAt(performance.now()))) / rate) + 1);
    timer &&= setTimeout(
      update,
      room.isTickOverdue && !isHeld ? Math.min(sleep, WAITING_MILLISECONDS) : sleep,
    );
  }

  return stop;
}
