// The workbench without the standard plug-ins, for a bundle that holds only the engines that it is given.

export type { Game, Simulation } from '@orrery/runtime';
export type { Plugin, Probe } from '@orrery/toolkit';
export type { WorkbenchFiles } from './files.js';
export type { LogEntry } from './log.js';
export type { Operations } from './operations/catalogue.js';
export type { Status } from './operations/status.js';
export type { WorkbenchOptions } from './session.js';
export { type OperationName, Workbench, type WorkbenchRequest, type WorkbenchResult } from './workbench.js';
