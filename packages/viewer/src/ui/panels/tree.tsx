import { Button, formatCount, formatVector, type Grid, type Selection } from '@orrery/toolkit/view';
import { Boxes, ChevronDown, ChevronRight, Cog, Grid3x3, type LucideIcon, Square } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Session } from '../../session/session.js';
import { useSession } from '../context.js';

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

function chunksOf({ display }: Session, grid: Grid): TreeNode['children'] {
  return {
    count: grid.chunks.length,
    at(index) {
      const chunk = grid.chunks[index]!;
      return {
        label: `Chunk ${formatVector(chunk.position)}`,
        detail: grid.view.describeChunk?.(chunk),
        icon: Square,
        selection: { type: 'chunk', gridKey: grid.key, position: chunk.position },
        onChoose: () => display.focusChunk(grid, chunk),
      };
    },
  };
}

function contentsOf(session: Session, member: string): Pick<TreeNode, 'children' | 'detail'> {
  const grids = session.grids.all.value.filter((grid) => grid.member === member);
  const objects = session.engineOf(member)?.listObjects?.(member);
  function at(index: number): TreeNode {
    const grid = grids[index];
    if (!grid) {
      const { id, ...node } = objects!.at(index - grids.length);
      return { ...node, selection: { type: 'object', member, id } };
    }
    return {
      label: grids.length > 1 ? `Grid ${index + 1}` : 'Grid',
      detail: formatCount(grid.chunks.length, 'chunk'),
      icon: Grid3x3,
      selection: { type: 'grid', gridKey: grid.key },
      onChoose: () => session.display.setSlice(grid, session.display.plane.value.axis),
      children: chunksOf(session, grid),
    };
  }
  return {
    ...(objects && { detail: objects.detail }),
    children: { count: grids.length + (objects?.count ?? 0), at },
  };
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
            icon: session.engineOf(name)?.icon ?? (kind === 'stack' ? Boxes : Cog),
            selection: { type: 'member', member: name },
            ...contentsOf(session, name),
          }}
        />
      ))}
    </ul>
  );
}
