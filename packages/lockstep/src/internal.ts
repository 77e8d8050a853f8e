// For Orrery's own packages. Nothing here is promised to users.

export { encodeRejection, PIECE_BYTES, Rejection, readGreeting } from './protocol/messages.js';
export { matchGone } from './room/founding.js';
export { readSettings, roomOptionNames } from './room/options.js';
