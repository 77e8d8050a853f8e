import type { Extension } from './extension.js';
import { sandExtension } from './sand/index.js';
import { bodyTools } from './tools/bodies.js';
import { boxTool } from './tools/box.js';
import { brushTools } from './tools/brushes.js';
import { inspectTool, probeTool } from './tools/inspect.js';
import { linkTools } from './tools/links.js';
import { worldViews } from './ui/world-views.js';

/** In the order in which their views and tools are offered. The first that suits a project is its default. */
export const extensions: readonly Extension[] = [
  worldViews,
  inspectTool,
  brushTools,
  boxTool,
  linkTools,
  bodyTools,
  probeTool,
  sandExtension,
];
