import { Slider, set, type ViewSession } from '@orrery/toolkit/view';
import { Lightbulb, PersonStanding, UserX } from 'lucide-preact';
import type { Point, Rect, SandState } from './state.js';
import type { SandTool } from './tool.js';

const WALKER = { width: 6, height: 11, walkSpeed: 30 };
/** Cells by which a click may miss a light or a walker. */
const SLACK = 3;
/** The workbench takes 1,024, and one is the torch. */
const MAX_LIGHTS = 1023;

const boxAround = ({ x, y }: Point): Rect => ({ x: x - 1, y: y - 1, width: 3, height: 3 });
const isNear = (box: Rect, { x, y }: Point): boolean =>
  x >= box.x - SLACK && x < box.x + box.width + SLACK && y >= box.y - SLACK && y < box.y + box.height + SLACK;

/** The tools that place and remove lights and walkers. */
export function createPlacingTools(session: ViewSession, state: SandState): SandTool[] {
  async function removeWalker(cell: Point): Promise<void> {
    const { member } = state;
    const walker = (await session.read({ op: 'listSandBodies', member }))?.bodies.findLast((body) =>
      isNear(body, cell),
    );
    if (walker) await session.edit({ op: 'removeSandBody', member, body: walker.id });
  }

  return [
    {
      id: 'sand-light',
      label: 'Lights',
      icon: Lightbulb,
      shortcut: 'l',
      hint: () => 'Click to place a light, or on one to remove it. Lights are not saved.',
      outlines: () => state.lights.value.map(boxAround),
      begin(cell) {
        const lights = state.lights.value;
        const hit = lights.findLastIndex((light) => isNear(boxAround(light), cell));
        const added = { ...cell, radius: state.lightRadius.value };
        state.lights.value = hit < 0 ? [...lights, added].slice(-MAX_LIGHTS) : lights.toSpliced(hit, 1);
      },
      Options: () => (
        <Slider
          label="Radius"
          min={10}
          max={300}
          value={state.lightRadius.value}
          onChange={set(state.lightRadius)}
        />
      ),
    },
    {
      id: 'sand-walker',
      label: 'Add a walker',
      icon: PersonStanding,
      shortcut: 'w',
      hint: () => 'Click to drop a grid body, which walks toward the middle of the view.',
      begin({ x, y }) {
        const { width, height, walkSpeed } = WALKER;
        const rect = state.rect.value;
        void session.edit({
          op: 'addSandBody',
          member: state.member,
          x: x - width / 2,
          y: y - height,
          width,
          height,
          walkSpeed: rect && x > rect.x + rect.width / 2 ? -walkSpeed : walkSpeed,
        });
      },
    },
    {
      id: 'sand-remove-walker',
      label: 'Remove a walker',
      icon: UserX,
      shortcut: 'k',
      hint: () => 'Click a grid body to remove it.',
      begin: (cell) => void session.activity.during(() => removeWalker(cell)),
    },
  ];
}
