export { type Connection, useClient, useConnection } from './client-hooks.js';
export { type EntitiesOptions, useComponent, useEntities } from './entity-hooks.js';
export { type Running, WorldProvider, type WorldProviderProps } from './provider.js';
export {
  useSystemState,
  useTracked,
  useView,
  useWorld,
  useWorldEffect,
  useWorldValue,
} from './world-hooks.js';
