import type { EngineView, Shortcut, Tool, View, ViewParts, ViewPlugin } from '@orrery/toolkit/view';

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
  return {
    all,
    engines: new Map(all.flatMap(({ engines = {} }) => Object.entries(engines))),
    views: all.flatMap(({ views = [] }) => views),
    tools: all.flatMap(({ tools = [] }) => tools),
    shortcuts: all.flatMap(({ shortcuts = [] }) => shortcuts),
    levelUses: plugins.flatMap(({ levels = {} }) => Object.keys(levels)),
  };
}
