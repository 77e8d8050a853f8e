// What the shapes of a Tiled map become. A cell is a metre wide, and y is up.

import type { TiledMap, TiledOutline } from '@orrery/levels';
import { Vec2 } from '@orrery/maths';
import { type ColliderId, defineShape2D, type PhysicsContext, type Shape } from '@orrery/physics';
import { restating, show } from '@orrery/runtime/engine';
import type { Role } from './vocabularies.js';

/** An object of a Tiled map, as it has been built. */
export interface LevelObject {
  readonly name: string;
  readonly className: string;
  readonly properties: Readonly<Record<string, unknown>>;
  /** Of its middle. */
  readonly position: Vec2;
  /** Undefined for a point, and for what is only scenery. */
  readonly collider: ColliderId | undefined;
}

export interface Figure {
  readonly outline: TiledOutline;
  readonly role: Role;
  readonly position: Vec2;
  /** About `position`. Undefined if nothing collides with it. */
  readonly shape: Shape<'2d'> | undefined;
  readonly options: Surface & { readonly mass?: number; readonly density?: number };
}

interface Surface {
  readonly material?: { readonly friction?: number; readonly restitution?: number };
  readonly surfaceVelocity?: Vec2;
}

const propertiesOf = ({ layer, tile, object, part }: TiledOutline): Record<string, unknown> => ({
  ...layer.properties,
  ...tile?.properties,
  ...object?.properties,
  ...part?.properties,
});

function optionsOf(outline: TiledOutline, role: Role): Figure['options'] {
  const properties = propertiesOf(outline);
  const pick = (...names: string[]) =>
    Object.fromEntries(
      names.flatMap((name) => (typeof properties[name] === 'number' ? [[name, properties[name]]] : [])),
    );
  const material = pick('friction', 'restitution');
  const { surfaceVelocity } = pick('surfaceVelocity');
  return {
    ...(Object.keys(material).length > 0 && { material }),
    ...(surfaceVelocity !== undefined && { surfaceVelocity: { x: surfaceVelocity as number, y: 0 } }),
    ...(role === 'crate' && pick('mass', 'density')),
    ...(role === 'fluid' && pick('density')),
  };
}

function shapeOf({ type, object, part }: TiledOutline, points: readonly Vec2[], size: Vec2): Shape<'2d'> {
  if (type === 'polyline') return { type: 'chain', points };
  const isAtCorner = ({ x, y }: Vec2, at: number): boolean => {
    const next = points[(at + 1) % points.length]!;
    return (
      Math.abs(Math.abs(x) - size.x / 2) + Math.abs(Math.abs(y) - size.y / 2) < 1e-9 &&
      (next.x === x) !== (next.y === y)
    );
  };
  if (points.length === 4 && points.every(isAtCorner)) return { type: 'box', size };
  const radius = Vec2.length(points[0]!);
  const isRound =
    (part ?? object)?.shape === 'ellipse' &&
    points.every((point) => Math.abs(Vec2.length(point) - radius) < 1e-6);
  return isRound ? { type: 'circle', radius } : { type: 'polygon', points };
}

export function figureOf({ size: { y: height } }: TiledMap, outline: TiledOutline, role: Role): Figure {
  const points = outline.points.map(({ x, y }) => ({ x, y: height - y }));
  const bound = (pick: (a: number, b: number) => number): Vec2 =>
    points.reduce((most, { x, y }) => ({ x: pick(most.x, x), y: pick(most.y, y) }));
  const [low, high] = [bound(Math.min), bound(Math.max)];
  const position = Vec2.lerp(low, high, 0.5);
  const isSolid = role !== 'empty' && outline.type !== 'point';
  const shape = isSolid
    ? shapeOf(
        outline,
        points.map((point) => Vec2.sub(point, position)),
        Vec2.sub(high, low),
      )
    : undefined;
  return { outline, role, position, shape, options: optionsOf(outline, role) };
}

/** Finds a bad shape before anything is built, and names its place in the map. */
export function checkFigure(figure: Figure): Figure {
  const { layer, object, tileId } = figure.outline;
  const within = `${object ? `object ${object.id}` : `tile ${tileId}`} of layer ${show(layer.name)}`;
  return { ...figure, shape: figure.shape && restating({ within }, () => defineShape2D(figure.shape!)) };
}

/** The cell that a plain box fills exactly, if it does. */
export function cellOf({ shape, position, options, outline }: Figure): Vec2 | undefined {
  const cell = { x: position.x - 0.5, y: position.y - 0.5 };
  const fills =
    shape?.type === 'box' &&
    shape.size.x === 1 &&
    shape.size.y === 1 &&
    Object.values(cell).every(Number.isInteger);
  return fills && !outline.object && Object.keys(options).length === 0 ? cell : undefined;
}

function createCollider(
  physics: PhysicsContext,
  { outline, role, position, shape, options }: Figure,
): ColliderId {
  const name = outline.object?.name;
  const common = {
    ...options,
    shape: shape!,
    position,
    ...(name && physics.findId(name) === undefined && { key: name }),
  };
  if (role === 'crate' && shape!.type !== 'chain') return physics.createBody2D(common).id;
  if (role === 'fluid') return physics.createFluid2D(common).id;
  const { mass: _, density: __, ...scenery } = common;
  return physics.createCollider2D({ ...scenery, isTrigger: role === 'trigger', isOneWay: role === 'one-way' })
    .id;
}

/** Returns those of them that are objects. */
export function buildFigures(physics: PhysicsContext, figures: readonly Figure[]): LevelObject[] {
  return figures.flatMap((figure) => {
    const collider = figure.shape && createCollider(physics, figure);
    const { object, tile } = figure.outline;
    if (!object) return [];
    const className = object.className || (tile?.className ?? '');
    return {
      name: object.name,
      className,
      properties: propertiesOf(figure.outline),
      position: figure.position,
      collider,
    };
  });
}
