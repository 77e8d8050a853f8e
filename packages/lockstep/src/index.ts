export type { Command, Data, Difference, Recording, Simulation, StackAccess } from '@orrery/runtime';
export { type ClientStatus, LockstepClient, type Rewind } from './client/client.js';
export { joinRoom } from './client/join-room.js';
export type { LockstepClientOptions } from './client/options.js';
export type { Refusal } from './client/refusals.js';
export {
  defineAction,
  defineInput,
  definePresence,
  defineServerState,
  type InputOptions,
  type PlayerCommand,
  type PlayerCommandOptions,
  type PlayerInfo,
  type PresenceEvent,
  type PresenceOptions,
  type ServerStateKey,
  type SharedGame,
  type Stamped,
} from './definitions.js';
export type { Desync } from './match/desync.js';
export { joinRecordings } from './match/join-recordings.js';
export type { GameError } from './match/mistakes.js';
export type { Setup } from './protocol/rules.js';
export type { Authenticate, Join } from './room/admission.js';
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
