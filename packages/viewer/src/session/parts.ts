import type { EngineView, Shortcut, Tool, View, ViewParts, ViewPlugin } from '@orrery/toolkit/view';
import { withAdditions } from './grid-additions.js';

/** The view parts of several plug-ins, joined in their order. */
export interface Parts {
  readonly all: readonly ViewParts[];
  readonly engines: ReadonlyMap<string, EngineView>;
  readonly views: readonly View[];
  readonly tools: readonly Tool[];
  readonly shortcuts: readonly Shortcut[];
  /** What a level can become. */
  readonly levelUses: readonly string[];
}

export function joinParts(all: readonly ViewParts[], plugins: readonly ViewPlugin[]): Parts {
  const additions = all.flatMap(({ gridAdditions = [] }) => gridAdditions);
  const engines = all.flatMap(({ engines = {} }) => Object.entries(engines));
  return {
    all,
    engines: new Map(engines.map(([kind, view]) => [kind, withAdditions(view, additions)])),
    views: all.flatMap(({ views = [] }) => views),
    tools: all.flatMap(({ tools = [] }) => tools),
    shortcuts: all.flatMap(({ shortcuts = [] }) => shortcuts),
    levelUses: plugins.flatMap(({ levels = {} }) => Object.keys(levels)),
  };
}
