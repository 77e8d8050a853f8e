import {
  type EngineView,
  formatCount,
  type ObjectList,
  type ViewParts,
  type ViewPlugin,
  type ViewSession,
} from '@orrery/toolkit/view';
import { Box, Shapes } from 'lucide-preact';
import { h } from 'preact';
import thumbnails from '../../thumbnails.json' with { type: 'json' };
import { physicsPlugin as headless } from '../index.js';
import { BodyLayer } from './body-layer.js';
import { BodyDisplay, type BodySet } from './display.js';
import { BodyInspector, BodyReadout, BodySettings, PhysicsConfig } from './panels.js';
import { createBodyTools } from './tools.js';

export type { PhysicsOperations } from '../index.js';

const floor = {
  op: 'addCollider',
  shape: { type: 'cuboid', size: { x: 34, y: 1, z: 18 } },
  position: { x: 16, y: -0.5, z: 8 },
};

function listBodies(set: BodySet | undefined): ObjectList {
  const count = set?.bodies.ids.length ?? 0;
  return {
    detail: formatCount(count, 'body', 'bodies'),
    count,
    at(index) {
      const { shapes, bodies } = set!;
      const id = bodies.ids[index]!;
      return { id, label: shapes.get(bodies.shapeKeys[index]!)!.shape.type, detail: String(id), icon: Box };
    },
  };
}

function view(session: ViewSession): ViewParts {
  const display = new BodyDisplay();
  const { shapes, layers, coloring, painter } = display;
  const physics: EngineView = {
    icon: Shapes,
    layer: {
      label: 'Bodies',
      quantities: { speed: 'Speed', y: 'Height' },
      probeField: 'body',
      createDrawing: (member) => new BodyLayer(session, display, member),
      isEmpty: () => shapes.value.length === 0,
      isPlanar: () => shapes.value.every(({ dimension }) => dimension === '2d'),
      legend: () => (layers.value.bodies && coloring.value !== 'identity' ? painter.value.legend : undefined),
      Readout: BodyReadout,
      Settings: () => h(BodySettings, { display }),
    },
    listObjects: (member) => listBodies(display.setOf(member)),
    ObjectInspector: BodyInspector,
    Config: PhysicsConfig,
  };
  return {
    engines: { physics },
    tools: createBodyTools(session),
    thumbnails,
    starter: { members: [{ kind: 'physics' }], setup: [floor] },
    frameOptions: () => display.frameOptions(),
    onFrame: (frame) => display.apply(frame),
    onProject: () => display.reset(),
  };
}

export const physicsPlugin: ViewPlugin = { ...headless, view };
