import { mount, type Viewer, type ViewerOptions } from './mount.js';
import { connectToWorker } from './worker/connect.js';

// These two also declare the operations of the standard plug-ins.
export type { WorkbenchRequest, WorkbenchResult } from '@orrery/workbench';
export type * from './core.js';

/** Fills an element with the viewer. Give the element a height. Its styles stay inside a shadow root. */
export function mountViewer(element: HTMLElement, options: ViewerOptions = {}): Viewer {
  const loadPlugins = async () => (await import('./standard.js')).standardPlugins;
  return mount(element, options, { loadPlugins, connectToWorker });
}
