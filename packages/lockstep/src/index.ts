export type { Command, Data, Difference, Recording, Simulation, StackAccess } from '@orrery/runtime';
export { type ClientStatus, LockstepClient, type Refusal } from './client/client.js';
export type { LockstepClientOptions } from './client/options.js';
export {
  defineAction,
  defineInput,
  definePresence,
  defineServerState,
  type PlayerCommand,
  type PlayerCommandOptions,
  type PresenceEvent,
  type ServerStateKey,
  type SharedGame,
  type Stamped,
} from './definitions.js';
export type { Desync } from './match/desync.js';
export type { RoomLimits, RoomOptions } from './room/options.js';
export { type PresenceChange, Room } from './room/room.js';
export {
  type LinkConditions,
  MemoryNetwork,
  type MemoryNetworkOptions,
  type MemoryTransport,
} from './transports/memory.js';
export type { Connection, Message, Receiver, Transport } from './transports/transport.js';
export { createWebSocketTransport } from './transports/web-socket.js';
