export type { Game, Simulation } from '@orrery/runtime';
export type { WorkbenchFiles } from './files.js';
export type { LogEntry } from './log.js';
export type { Operations } from './operations/catalogue.js';
export type { Status } from './operations/status.js';
export type { Probe } from './project/quantities.js';
export type { WorkbenchOptions } from './session.js';
export { type OperationName, Workbench, type WorkbenchRequest, type WorkbenchResult } from './workbench.js';
