import type { Suite } from '../../measure.js';
import { measureLoad } from './load.js';
import { measureRollback } from './rollback.js';
import { measureRooms } from './rooms.js';
import { measureTraffic } from './traffic.js';

export const suite: Suite = {
  'rollback-8': measureRollback,
  traffic: measureTraffic,
  rooms: measureRooms,
  load: () => measureLoad(false),
  'load-empty': () => measureLoad(true),
};
