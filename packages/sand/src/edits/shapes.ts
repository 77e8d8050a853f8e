// The cells that shapes cover. Each is clipped to `clip` and visits a cell once, in reading order.
import { requireNumber } from '@orrery/runtime/engine';
import { forEachPoint, intersect, requireCoordinate, type SandPoint, type SandRect } from '../cells/rect.js';

export interface SandCircle extends SandPoint {
  /** 0 is one cell. */
  readonly radius: number;
}

export interface SandLine {
  readonly from: SandPoint;
  readonly to: SandPoint;
  /** Of the round pen. Default 0, which is one cell wide and leaves no diagonal gaps. */
  readonly radius?: number | undefined;
}

type Visit = (x: number, y: number) => void;

const MAX_RADIUS = 2047;
const MAX_LINE_SPAN = 65_536;

export function requirePoint(operation: string, name: string, point: SandPoint): SandPoint {
  const prefix = name && `${name}.`;
  return {
    x: requireCoordinate(operation, `${prefix}x`, point?.x),
    y: requireCoordinate(operation, `${prefix}y`, point?.y),
  };
}

export function traceCircle(operation: string, circle: SandCircle, clip: SandRect, visit: Visit): void {
  const center = requirePoint(operation, '', circle);
  const radius = requireNumber(operation, 'radius', circle.radius, 0, MAX_RADIUS);
  const reach = Math.floor(radius);
  const box = { x: center.x - reach, y: center.y - reach, width: 2 * reach + 1, height: 2 * reach + 1 };
  // A little over the radius, or a single cell would stick out at each pole.
  const limit = radius * (radius + 0.8);
  forEachPoint(intersect(box, clip), (x, y) => {
    if ((x - center.x) * (x - center.x) + (y - center.y) * (y - center.y) <= limit) visit(x, y);
  });
}

export function traceLine(operation: string, line: SandLine, clip: SandRect, visit: Visit): void {
  const from = requirePoint(operation, 'from', line.from);
  const to = requirePoint(operation, 'to', line.to);
  const radius = requireNumber(operation, 'radius', line.radius ?? 0, 0, 128);
  const dx = requireNumber(operation, 'to.x - from.x', to.x - from.x, -MAX_LINE_SPAN, MAX_LINE_SPAN);
  const dy = requireNumber(operation, 'to.y - from.y', to.y - from.y, -MAX_LINE_SPAN, MAX_LINE_SPAN);
  const squared = dx * dx + dy * dy;
  // Half of a cell's extent across the line: any thinner, and cells would touch only at corners.
  const thinnest = squared && ((Math.abs(dx) + Math.abs(dy)) * (Math.abs(dx) + Math.abs(dy))) / (4 * squared);
  const limit = Math.max(radius * (radius + 0.8), thinnest);
  const reach = Math.floor(radius);
  const corner = { x: Math.min(from.x, to.x) - reach, y: Math.min(from.y, to.y) - reach };
  const box = intersect(
    { ...corner, width: Math.abs(dx) + 2 * reach + 1, height: Math.abs(dy) + 2 * reach + 1 },
    clip,
  );
  const halfSpan = dy === 0 ? Infinity : ((radius + 1) * Math.sqrt(squared)) / Math.abs(dy);
  for (let y = box.y; y < box.y + box.height; y++) {
    const middle = dy === 0 ? 0 : from.x + ((y - from.y) * dx) / dy;
    const end = Math.min(box.x + box.width - 1, Math.ceil(middle + halfSpan));
    for (let x = Math.max(box.x, Math.floor(middle - halfSpan)); x <= end; x++) {
      const px = x - from.x;
      const py = y - from.y;
      const along = px * dx + py * dy;
      const across = px * dy - py * dx;
      let distance = px * px + py * py;
      if (along >= squared) distance = (px - dx) * (px - dx) + (py - dy) * (py - dy);
      else if (along > 0) distance = (across * across) / squared;
      if (distance <= limit) visit(x, y);
    }
  }
}
