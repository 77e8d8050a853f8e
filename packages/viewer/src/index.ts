export type { Game, Simulation } from '@orrery/runtime';
export type { WorkbenchRequest, WorkbenchResult } from '@orrery/workbench';
export { mountViewer, type Viewer, type ViewerOptions } from './mount.js';
export type { NamedFile } from './session/files.js';
export type { ViewerStats } from './session/session.js';
