export { type ColyseusClient, type ColyseusTransportOptions, createColyseusTransport } from './transport.js';
