import { Vec2 } from '@orrery/maths';
import type { ColliderId } from '@orrery/physics';
import type { Stack } from '@orrery/runtime';
import { type Track, type ViewedClient, WorldView } from '@orrery/view';
import { ROOM_PASCALS } from '../../rules/air.js';
import { crew, idle } from '../../rules/crew.js';
import { cellsOf, rooms, symbolAt } from '../../rules/plan.js';
import { registry } from '../../rules/registry.js';
import { type Cue, entitiesWith, layers, type World, worldOf } from '../../rules/world.js';
import { drawBackdrop } from './backdrop.js';
import { drawBadge, drawCrewMember, drawJob } from './crew.js';
import { type Frame, poseOf } from './frame.js';
import { GasPicture } from './gas.js';
import { type Burst, Particles } from './particles.js';
import { createPen, label, middleOf, type Pen } from './pen.js';
import { drawFurniture, drawLooseThings } from './things.js';
import { describeWalls, drawWalls } from './walls.js';

interface Moment {
  readonly alpha: number;
  readonly seconds: number;
  readonly player: number | undefined;
  readonly troubledRooms: ReadonlySet<number>;
  readonly away: ReadonlySet<number>;
}

const STATION = cellsOf().filter((cell) => symbolAt(cell) !== ' ');
const [XS, YS] = [STATION.map(({ x }) => x), STATION.map(({ y }) => y)];
/** The corners of what must fit on the stage, in tiles: the station and a little space. */
const FRAMING = {
  min: { x: Math.min(...XS) - 1, y: Math.min(...YS) - 0.3 },
  max: { x: Math.max(...XS) + 2, y: Math.max(...YS) + 1.7 },
};

const FIREBALL: readonly Burst[] = [
  { kind: 'flash', color: '#ffd9a0', size: 3.2, seconds: 0.45, count: 1 },
  { kind: 'spark', color: '#ffc266', size: 0.08, seconds: 0.7, speed: 12, count: 50 },
];
const BURSTS: Partial<Record<Cue['kind'], readonly Burst[]>> = {
  blast: [...FIREBALL, { kind: 'puff', color: '#aab6cc', size: 0.9, seconds: 1, speed: 3, count: 16 }],
  burst: FIREBALL,
  ignite: [{ kind: 'flash', color: '#ffb060', size: 2.5, seconds: 0.4, count: 1 }],
  repair: [{ kind: 'flash', color: '#5fe0b0', size: 1.2, seconds: 0.4, count: 1 }],
};

function drawAlarms({ pen, time }: Frame, troubled: ReadonlySet<number>): void {
  pen.fillStyle = `rgb(255 50 40 / ${0.07 + 0.06 * Math.sin(time * 5)})`;
  pen.beginPath();
  for (const room of troubled) for (const { x, y } of rooms[room]!) pen.rect(x, y, 1, 1);
  pen.fill();
}

/** Shows the pressure of each room in which it is far from normal. */
function drawBarometers({ pen, world }: Frame): void {
  for (const cells of rooms) {
    const { pressure } = world.deck.sample(cells[0]!)!;
    if (Math.abs(pressure / ROOM_PASCALS - 1) < 0.15) continue;
    const text = pressure < 1500 ? 'VACUUM' : `${Math.round(pressure / 1000)} kPa`;
    const point = Vec2.add(middleOf(cells[0]!), { x: 0, y: -0.9 });
    label(pen, text, point, 0.34, pressure < ROOM_PASCALS ? '#8fd0ff' : '#ffd98a', '#0b0f1ab0');
  }
}

/** Draws the world. It only reads the simulation, so the frame rate changes nothing. */
export class View {
  readonly #view: WorldView<Stack>;
  readonly #bodies: Track<ColliderId>;
  readonly #pen: Pen;
  readonly #stage: HTMLElement;
  readonly #gas = new GasPicture();
  readonly #particles = new Particles();
  readonly #crewPositions = new Map<number | undefined, Vec2>();
  /** Kept between frames: the sky and floors, and those with the walls that `#walls` describes. */
  readonly #backdrop = createPen(1, 1);
  readonly #scenery = createPen(1, 1);
  #walls = '';
  /** From tiles to the canvas's pixels. */
  #camera = new DOMMatrix();
  #time = 0;
  #shake = 0;

  /** The sky fills the canvas, and the station the part of it behind `stage`. */
  constructor(client: ViewedClient<Stack>, canvas: HTMLCanvasElement, stage: HTMLElement) {
    const { physics } = worldOf(client.simulation);
    this.#view = new WorldView(client);
    this.#bodies = this.#view.track(physics.poseSource({ dimension: '2d', layerMask: 1 << layers.things }));
    this.#stage = stage;
    this.#pen = canvas.getContext('2d', { alpha: false })!;
  }

  /** In CSS pixels. */
  screenPositionOf(player: number | undefined): Vec2 | undefined {
    const position = this.#crewPositions.get(player);
    return position && Vec2.scale(this.#camera.transformPoint(position), 1 / devicePixelRatio);
  }

  /** Returns what takes it back. */
  show(cue: Cue): () => void {
    if (document.hidden) return () => {};
    const isCalm = matchMedia('(prefers-reduced-motion)').matches;
    if (!isCalm && (cue.kind === 'blast' || cue.kind === 'burst')) this.#shake = 1;
    const stops = (BURSTS[cue.kind] ?? []).map((burst) => this.#particles.add(middleOf(cue), burst));
    return () => {
      for (const stop of stops) stop();
    };
  }

  draw({ alpha, player, troubledRooms, away, ...moment }: Moment): void {
    const seconds = Math.min(0.1, moment.seconds);
    const stack = this.#view.simulation;
    const [pen, world, bodies] = [this.#pen, worldOf(stack), this.#bodies];
    this.#view.update(seconds);
    this.#time += seconds;
    this.#shake = Math.max(0, this.#shake - 3 * seconds);
    const frame: Frame = { pen, world, bodies, particles: this.#particles, time: this.#time, seconds, alpha };
    this.#gas.update(world, this.#time);
    this.#particles.update(world, seconds);
    const { controls } = stack.stateOf(crew);
    const members = entitiesWith(world, registry.player).map((member) => {
      const seat = world.ecs.get(member, registry.player);
      this.#crewPositions.set(seat, poseOf(frame, member));
      return { member, held: controls[seat] ?? idle, isOwn: seat === player, isAway: away.has(seat) };
    });

    this.#fitWindow();
    this.#drawScenery(world);
    this.#gas.drawVeil(pen);
    drawAlarms(frame, troubledRooms);
    drawFurniture(frame);
    drawLooseThings(frame);
    this.#gas.drawFlames(pen);
    drawBarometers(frame);
    for (const { member, held } of members) drawCrewMember(frame, member, held);
    this.#particles.draw(pen);
    for (const { member, isOwn, isAway } of members) drawBadge(frame, member, isOwn, isAway);
    for (const { member, held, isOwn } of members) drawJob(frame, member, held, isOwn);
  }

  #fitWindow(): void {
    const { canvas } = this.#pen;
    const [width, height] = [innerWidth, innerHeight].map((side) =>
      Math.max(1, Math.round(side * devicePixelRatio)),
    ) as [number, number];
    if (width === this.#backdrop.canvas.width && height === this.#backdrop.canvas.height) return;
    // A whole number of pixels to a tile leaves no seams between tiles.
    const stage = this.#stage.getBoundingClientRect();
    const size = Vec2.sub(FRAMING.max, FRAMING.min);
    const scale = Math.max(
      1,
      Math.floor(devicePixelRatio * Math.min(stage.width / size.x, stage.height / size.y)),
    );
    const middle = Vec2.scale(
      { x: stage.x + stage.width / 2, y: stage.y + stage.height / 2 },
      devicePixelRatio,
    );
    const origin = Vec2.sub(middle, Vec2.scale(Vec2.add(FRAMING.min, FRAMING.max), scale / 2));
    this.#camera = new DOMMatrix([scale, 0, 0, scale, Math.round(origin.x), Math.round(origin.y)]);
    for (const each of [canvas, this.#backdrop.canvas, this.#scenery.canvas])
      Object.assign(each, { width, height });
    this.#backdrop.setTransform(this.#camera);
    drawBackdrop(this.#backdrop);
    this.#walls = '';
  }

  /** Also sets the pen's camera for the rest of the frame. */
  #drawScenery(world: World): void {
    const [pen, scenery, walls] = [this.#pen, this.#scenery, describeWalls(world)];
    if (walls !== this.#walls) {
      this.#walls = walls;
      scenery.resetTransform();
      scenery.drawImage(this.#backdrop.canvas, 0, 0);
      scenery.setTransform(this.#camera);
      drawWalls(scenery, world);
    }
    const jolt = (): number => Math.round((Math.random() - 0.5) * this.#shake * 0.3 * this.#camera.a);
    const shaken = new DOMMatrix().translate(jolt(), jolt());
    pen.setTransform(shaken);
    pen.drawImage(scenery.canvas, 0, 0);
    pen.setTransform(shaken.multiply(this.#camera));
    pen.lineCap = pen.lineJoin = 'round';
  }
}
