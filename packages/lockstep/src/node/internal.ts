// For Orrery's own packages, in Node. Nothing here is promised to users.

export { AddressLimits, createAddressReader } from './addresses.js';
export { driveRoom } from './drive-room.js';
export { createOriginCheck, refuseUpgrade } from './handshake.js';
export { listen, urlOf } from './listen.js';
