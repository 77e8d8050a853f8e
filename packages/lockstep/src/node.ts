export { type Relay, type RelayOptions, startRelay } from './node/relay.js';
export { createRoomToken } from './node/tokens.js';
export { createNodeWebSocketTransport } from './node/web-socket.js';
