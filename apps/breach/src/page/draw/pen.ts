import type { Vec2 } from '@orrery/maths';

/** A canvas whose unit is a tile. */
export type Pen = CanvasRenderingContext2D;

export const TURN: number = 2 * Math.PI;

export function createPen(width: number, height: number): Pen {
  return Object.assign(document.createElement('canvas'), { width, height }).getContext('2d')!;
}

export function clamp(value: number): number {
  return Math.max(0, Math.min(1, value));
}

export function box(pen: Pen, color: string, x: number, y: number, w: number, h: number, radius = 0): void {
  pen.fillStyle = color;
  pen.beginPath();
  pen.roundRect(x, y, w, h, radius);
  pen.fill();
}

export function disc(pen: Pen, color: string, x: number, y: number, radius: number): void {
  pen.fillStyle = color;
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
  pen.fill();
}

/** `share` of a circle, clockwise from the top. */
export function ring(
  pen: Pen,
  color: string,
  { x, y }: Vec2,
  radius: number,
  width: number,
  share = 1,
): void {
  pen.strokeStyle = color;
  pen.lineWidth = width;
  pen.beginPath();
  pen.arc(x, y, radius, -TURN / 4, TURN * (share - 0.25));
  pen.stroke();
}

/** Through the points x, y, x, y… */
export function line(pen: Pen, color: string, width: number, ...points: number[]): void {
  pen.strokeStyle = color;
  pen.lineWidth = width;
  pen.beginPath();
  for (let i = 0; i < points.length; i += 2) pen.lineTo(points[i]!, points[i + 1]!);
  pen.stroke();
}

/** A pool of light. `color` is `#rrggbb`. */
export function glow(pen: Pen, color: string, { x, y }: Vec2, radius: number, strength: number): void {
  const gradient = pen.createRadialGradient(x, y, 0, x, y, radius);
  const alpha = Math.round(255 * clamp(strength));
  gradient.addColorStop(0, color + alpha.toString(16).padStart(2, '0'));
  gradient.addColorStop(1, `${color}00`);
  pen.fillStyle = gradient;
  pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
}

/** Draws with the origin at a point, turned by an angle. */
export function at(pen: Pen, { x, y }: Vec2, angle: number, draw: () => void): void {
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  draw();
  pen.restore();
}

/** Centred text, `size` tiles high, on a plate if that has a colour. */
export function label(
  pen: Pen,
  text: string,
  point: Vec2,
  size: number,
  color: string,
  plate?: string,
): void {
  at(pen, point, 0, () => {
    // Browsers round fonts of under a pixel, so the text is set large and scaled down.
    pen.scale(size / 20, size / 20);
    pen.font = '700 20px system-ui, sans-serif';
    pen.textAlign = 'center';
    pen.textBaseline = 'middle';
    const { width } = pen.measureText(text);
    if (plate) box(pen, plate, -width / 2 - 12, -18, width + 24, 34, 17);
    pen.fillStyle = color;
    pen.fillText(text, 0, 0);
  });
}

export function middleOf({ x, y }: Vec2): Vec2 {
  return { x: x + 0.5, y: y + 0.5 };
}
