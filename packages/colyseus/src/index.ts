export { type ColyseusTransportOptions, createColyseusTransport } from './transport.js';
