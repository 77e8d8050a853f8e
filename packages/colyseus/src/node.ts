export { createFolderStore } from './node/folder-store.js';
export { createRedisStore } from './node/redis-store.js';
export { createRoomClass } from './node/room-class.js';
export type { ColyseusContext, MatchRoom, RoomClassOptions } from './node/room-options.js';
export { type GameServer, type ServerOptions, startServer } from './node/server.js';
export type { Claim, Lease, MatchStore, MatchUpdate } from './node/store.js';
