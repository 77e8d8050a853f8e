export type { RelayContext, RoomConfiguration } from './node/lobby.js';
export { type RecordOptions, type RoomRecorder, recordRoom } from './node/record-room.js';
export { type Relay, type RelayOptions, startRelay } from './node/relay.js';
export { createRoomToken } from './node/tokens.js';
export { createNodeWebSocketTransport } from './node/web-socket.js';
