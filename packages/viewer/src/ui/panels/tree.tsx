import { classificationCodes } from '@orrery/api';
import {
  Box,
  Boxes,
  ChevronDown,
  ChevronRight,
  Cloud,
  Cog,
  Flame,
  Grid3x3,
  Link,
  type LucideIcon,
  Shapes,
  Spline,
  Square,
  Users,
} from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Selection, Session } from '../../session/session.js';
import type { Grid } from '../../world/world-model.js';
import { useSession } from '../context.js';
import { Button } from '../controls.js';
import { formatCount, formatVector } from '../format.js';

interface TreeNode {
  readonly label: string;
  readonly detail?: string | undefined;
  readonly icon: LucideIcon;
  readonly selection: Selection;
  onChoose?(): void;
  /** Made on demand, since there may be many thousands. */
  readonly children?: { readonly count: number; at(index: number): TreeNode };
}

const PAGE = 100;
/** A longer list starts folded. */
const OPEN_COUNT = 16;

const memberIcons = new Map<string, LucideIcon>([
  ['atmos', Cloud],
  ['fire', Flame],
  ['physics', Shapes],
  ['ecs', Users],
  ['sand', Grid3x3],
  ['stack', Boxes],
]);

function describeChunk(chunk: Grid['chunks'][number]): string | undefined {
  if (!('classification' in chunk)) return undefined;
  if (chunk.classification.every((code) => code === classificationCodes.void)) return 'space';
  return chunk.isAwake ? 'awake' : undefined;
}

function chunksOf({ display }: Session, grid: Grid): TreeNode['children'] {
  return {
    count: grid.chunks.length,
    at(index) {
      const chunk = grid.chunks[index]!;
      return {
        label: `Chunk ${formatVector(chunk.position)}`,
        detail: describeChunk(chunk),
        icon: Square,
        selection: { type: 'chunk', gridKey: grid.key, position: chunk.position },
        onChoose: () => display.focusChunk(grid, chunk),
      };
    },
  };
}

function contentsOf(session: Session, member: string): Pick<TreeNode, 'children' | 'detail'> {
  const { world } = session;
  const grids = world.grids.value.filter((grid) => grid.member === member);
  const set = world.bodySets.value.find((each) => each.member === member);
  if (set) {
    const { ids, shapeKeys } = set.bodies;
    const at = (index: number): TreeNode => ({
      label: set.shapes.get(shapeKeys[index]!)!.shape.type,
      detail: String(ids[index]),
      icon: Box,
      selection: { type: 'body', member, id: ids[index]! },
    });
    return { detail: formatCount(ids.length, 'body', 'bodies'), children: { count: ids.length, at } };
  }
  const nodes: TreeNode[] = [
    ...grids.map(
      (grid, index): TreeNode => ({
        label: grids.length > 1 ? `Grid ${index + 1}` : 'Grid',
        detail: formatCount(grid.chunks.length, 'chunk'),
        icon: Grid3x3,
        selection: { type: 'grid', gridKey: grid.key },
        onChoose: () => session.display.setSlice(grid, session.display.plane.value.axis),
        children: chunksOf(session, grid),
      }),
    ),
    ...world.linkSets.value
      .filter((each) => each.member === member)
      .map(
        ({ id, links, status }): TreeNode => ({
          label: links.length > 1 ? 'Dock' : 'Portal',
          detail: status,
          icon: links.length > 1 ? Link : Spline,
          selection: { type: 'link-set', member, id },
        }),
      ),
  ];
  return { children: { count: nodes.length, at: (index) => nodes[index]! } };
}

function Branch({ node }: { readonly node: TreeNode }): JSX.Element {
  const session = useSession();
  const { label, detail, icon: Icon, selection, children } = node;
  const count = children?.count ?? 0;
  const [isOpen, setOpen] = useState(count <= OPEN_COUNT);
  const [shown, setShown] = useState(PAGE);
  function choose(): void {
    session.select(selection);
    node.onChoose?.();
  }
  return (
    <li>
      <div class="node">
        {count > 0 && (
          <Button
            label={`${isOpen ? 'Fold' : 'Unfold'} ${label}`}
            icon={isOpen ? ChevronDown : ChevronRight}
            hidesLabel
            onClick={() => setOpen(!isOpen)}
          />
        )}
        <button
          type="button"
          class="name"
          aria-current={JSON.stringify(session.selection.value) === JSON.stringify(selection)}
          onClick={choose}
        >
          <Icon size={14} aria-hidden />
          <span class="clipped">{label}</span>
          <span class="muted">{detail}</span>
        </button>
      </div>
      {isOpen && count > 0 && (
        <ul>
          {Array.from({ length: Math.min(count, shown) }, (_, index) => children!.at(index)).map((child) => (
            <Branch key={JSON.stringify(child.selection)} node={child} />
          ))}
          {count > shown && (
            <li>
              <Button label={`${count - shown} more…`} look="plain" onClick={() => setShown(2 * shown)} />
            </li>
          )}
        </ul>
      )}
    </li>
  );
}

export function ProjectTree(): JSX.Element {
  const session = useSession();
  const members = session.description.value?.members ?? [];
  return (
    <ul class="tree" aria-label="Project tree" key={session.projectId.value}>
      {members.map(({ name, kind }) => (
        <Branch
          key={name}
          node={{
            label: name,
            detail: kind.startsWith('system ') ? 'system' : undefined,
            icon: memberIcons.get(kind) ?? Cog,
            selection: { type: 'member', member: name },
            ...contentsOf(session, name),
          }}
        />
      ))}
    </ul>
  );
}
