import type { EngineView, ViewParts, ViewPlugin, ViewSession } from '@orrery/toolkit/view';
import { Cloud, Link, Spline } from 'lucide-preact';
import { h } from 'preact';
import thumbnails from '../../thumbnails.json' with { type: 'json' };
import { atmosPlugin as headless } from '../index.js';
import type { LinkSetFrame } from '../readings/frames.js';
import { createBoxTool } from './box.js';
import { createBrushes } from './brushes.js';
import { GasConfig, GasPipeline } from './config.js';
import { GasDisplay, gasColorings } from './display.js';
import { createGasGrid } from './grid.js';
import { GasWorldInspector, LinkSetInspector } from './inspectors.js';
import { createLinkTools } from './links.js';
import { styles } from './styles.js';

export type { AtmosOperations } from '../index.js';

const starter = {
  members: [{ kind: 'atmos' }],
  setup: [
    { op: 'addSimulation', flat: true },
    { op: 'addChunk', chunk: { x: 0, y: 0 } },
    { op: 'addChunk', chunk: { x: 1, y: 0 } },
    { op: 'editRegion', min: { x: 0, y: 0 }, max: { x: 31, y: 15 }, gases: 'air' },
  ],
};

function view(session: ViewSession): ViewParts {
  const display = new GasDisplay(session);
  const linkSetsOf = (member: string): LinkSetFrame[] =>
    display.linkSets.value.filter((each) => each.member === member);
  const atmos: EngineView = {
    icon: Cloud,
    grid: createGasGrid(session, display),
    listObjects(member) {
      const objects = linkSetsOf(member).map(({ id, links, status }) => ({
        id,
        label: links.length > 1 ? 'Dock' : 'Portal',
        detail: status,
        icon: links.length > 1 ? Link : Spline,
      }));
      return { count: objects.length, at: (index) => objects[index]! };
    },
    ObjectInspector: ({ member, id }) =>
      h(LinkSetInspector, { linkSet: linkSetsOf(member).find((each) => each.id === id) }),
    Inspector: GasWorldInspector,
    Config: GasConfig,
    Solvers: GasPipeline,
  };
  function nextColoring(): void {
    const at = gasColorings.findIndex(([coloring]) => coloring === display.coloring.value);
    display.setColoring(gasColorings[(at + 1) % gasColorings.length]![0]);
  }
  return {
    engines: { atmos },
    tools: [...createBrushes(session, display), createBoxTool(session, display), ...createLinkTools(session)],
    shortcuts: [{ keys: ['c'], label: 'C', does: 'Next colouring of gas', run: nextColoring }],
    styles,
    thumbnails,
    starter,
    frameOptions: () => display.frameOptions(),
    onFrame: (frame) => display.apply(frame),
    onProject: () => display.reset(),
  };
}

export const atmosPlugin: ViewPlugin = { ...headless, view };
