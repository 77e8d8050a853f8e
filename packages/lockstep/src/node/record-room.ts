import { join } from 'node:path';
import type { Data, Recording } from '@orrery/runtime';
import { requireOptions } from '@orrery/runtime/engine';
import { writeSave } from '@orrery/serialization/fs';
import type { Room } from '../room/room.js';

export interface RecordOptions {
  /** It must exist. */
  readonly folder: string;
  /** Each part is `<name>-<its first tick>.orrery`. Default: the room's `matchId`. */
  readonly name?: string | undefined;
  /** Told of each file that could not be written. Default: the console. */
  onError?(error: unknown, path: string): void;
}

export interface RoomRecorder {
  /** Writes the part that is still growing. Call it every few seconds, and once the room has closed. */
  flush(): Promise<void>;
}

/** Writes a room's replay as it is played, a file for each minute. `joinRecordings` makes them one again. */
export function recordRoom(room: Room, options: RecordOptions): RoomRecorder {
  requireOptions('recordRoom', options, ['folder', 'name', 'onError']);
  const { folder, name = room.matchId, onError = (error) => console.error(error) } = options;
  const metadata = { matchId: room.matchId, gameSetup: room.setup } as unknown as Data;
  let writtenTick = -1;
  let writing: Promise<unknown> = Promise.resolve();
  const write = (part: Recording | undefined): void => {
    if (!part || part.endTickCount === part.start.tickCount || part.endTickCount === writtenTick) return;
    writtenTick = part.endTickCount;
    const path = join(folder, `${name}-${part.start.tickCount}.orrery`);
    const written = writeSave(path, part, { metadata }).catch((error) => {
      writtenTick = -1;
      onError(error, path);
    });
    writing = Promise.all([writing, written]).then(() => undefined);
  };
  room.onRecording(write);
  return {
    async flush() {
      write(room.toRecordings().at(-1));
      await writing;
    },
  };
}
