// The viewer without the standard plug-ins, for a bundle that holds only the engines that it is given.

import type { ViewPlugin } from '@orrery/toolkit/view';
import { mount, type Viewer, type ViewerOptions } from './mount.js';

export type { Game, Simulation } from '@orrery/runtime';
export type { ViewPlugin } from '@orrery/toolkit/view';
export type { WorkbenchRequest, WorkbenchResult } from '@orrery/workbench/core';
export type { Viewer, ViewerOptions } from './mount.js';
export type { NamedFile } from './session/files.js';
export type { ViewerStats } from './session/session.js';

/** Fills an element with the viewer. Give the element a height. Its styles stay inside a shadow root. */
export function mountViewer(
  element: HTMLElement,
  options: ViewerOptions & { readonly plugins: readonly ViewPlugin[] },
): Viewer {
  return mount(element, options);
}
