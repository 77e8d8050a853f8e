import { type PluginOptions, standardPlugins } from '@orrery/scenes';
import * as core from './core.js';

export type * from './core.js';

export interface WorkbenchOptions extends Omit<core.WorkbenchOptions, 'plugins'>, PluginOptions {}

/** One project, and every operation on it. Requests and results are structured-cloneable data. */
export class Workbench extends core.Workbench {
  constructor(options: WorkbenchOptions = {}) {
    super({ ...options, plugins: options.plugins ?? standardPlugins });
  }
}
