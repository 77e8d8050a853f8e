export { GasObject, type GasObjectOptions } from './gas/gas-object.js';
