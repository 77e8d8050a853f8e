import type { Room } from '@orrery/lockstep';
import type { MatchRoom } from './room-options.js';

/** A process's figures, for Prometheus. */
export class Metrics {
  readonly rooms: Map<string, Room> = new Map();
  readonly #hosts = new WeakMap<Room, MatchRoom>();
  #ticks = 0;
  #resumed = 0;

  add(room: Room, matchId: string, host: MatchRoom): void {
    this.#hosts.set(room, host);
    this.rooms.set(matchId, room);
    if (room.isResumed) this.#resumed++;
    room.onTick(() => this.#ticks++);
  }

  remove(room: Room, matchId: string): void {
    // This process may have resumed the match already.
    if (this.rooms.get(matchId) === room) this.rooms.delete(matchId);
  }

  /** In Prometheus's text format, in which a name that ends in `_total` is a counter's. */
  toText(): string {
    const rooms = [...this.rooms.values()];
    const sum = (countOf: (room: Room) => number): number =>
      rooms.reduce((total, room) => total + countOf(room), 0);
    const { user, system } = process.cpuUsage();
    const figures: (readonly [name: string, value: number, help: string])[] = [
      ['orrery_ticks_total', this.#ticks, 'Ticks run, in all rooms.'],
      ['orrery_resumed_matches_total', this.#resumed, 'Matches taken over from the store.'],
      ['orrery_rooms', rooms.length, 'Matches in this process.'],
      [
        'orrery_waiting_rooms',
        sum((room) => Number(this.#hosts.get(room)!.isWaitingForStore)),
        'Matches that wait for the store.',
      ],
      [
        'orrery_players',
        sum(({ players }) => players.filter(({ isConnected }) => isConnected).length),
        'Connected players.',
      ],
      ['orrery_spectators', sum(({ spectatorCount }) => spectatorCount), 'Connected spectators.'],
      [
        'orrery_busy_seconds_total',
        performance.eventLoopUtilization().active / 1000,
        'Time for which the event loop was not idle.',
      ],
      ['process_cpu_seconds_total', (user + system) / 1e6, 'CPU time of all threads.'],
      ['process_resident_memory_bytes', process.memoryUsage.rss(), 'Memory in use.'],
    ];
    return figures
      .map(([name, value, help]) => {
        const type = name.endsWith('_total') ? 'counter' : 'gauge';
        return `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n${name} ${value}\n`;
      })
      .join('');
  }
}
