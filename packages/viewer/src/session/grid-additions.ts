import type { EngineView, GridAddition, GridOverlay, GridView } from '@orrery/toolkit/view';
import { Group } from 'three';

function joinOverlays(overlays: readonly GridOverlay[]): GridOverlay {
  const object = new Group();
  for (const overlay of overlays) object.add(overlay.object);
  return {
    object,
    update(...args) {
      for (const overlay of overlays) overlay.update(...args);
    },
    dispose() {
      for (const overlay of overlays) overlay.dispose();
    },
  };
}

/** An engine's view, with what other plug-ins add to its grids. */
export function withAdditions(engine: EngineView, all: readonly GridAddition[]): EngineView {
  const own = engine.grid as GridView | undefined;
  const additions = all.filter(({ kind }) => kind === own?.kind);
  if (!own || additions.length === 0) return engine;
  const parts = [own, ...additions];
  const grid: GridView = {
    ...own,
    createOverlay: () => joinOverlays(parts.flatMap((part) => part.createOverlay?.() ?? [])),
    drawOnSlice(sheet, shown) {
      for (const part of parts) part.drawOnSlice?.(sheet, shown);
    },
    describeCell(cell, isBrief) {
      const [first, ...added] = parts.map((part) => part.describeCell?.(cell, isBrief));
      return first && [...first, ...added.flatMap((facts) => facts ?? [])];
    },
  };
  return { ...engine, grid };
}
