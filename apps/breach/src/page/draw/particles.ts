import { Vec2 } from '@orrery/maths';
import { rooms } from '../../rules/plan.js';
import { cellAt, type World } from '../../rules/world.js';
import { disc, glow, line, type Pen, ring, TURN } from './pen.js';

/** Decoration only: no peer sees the same particles, and none is in the simulation. */
interface Particle {
  readonly kind: 'spark' | 'puff' | 'dust' | 'flash';
  readonly color: string;
  readonly size: number;
  readonly seconds: number;
  position: Vec2;
  velocity: Vec2;
  age: number;
}

export interface Burst extends Pick<Particle, 'kind' | 'color' | 'size' | 'seconds'> {
  /** May be fractional, and is then rounded by chance. */
  readonly count: number;
  readonly speed?: number;
  /** Radians. Default: every way. */
  readonly heading?: number;
  readonly spread?: number;
}

const MAX_PARTICLES = 900;
const FLOOR = rooms.flat();
/** Tiles a second in which to look for wind that would show. */
const DUST_RATE = 1800;

export class Particles {
  #all: Particle[] = [];

  /** Returns what takes them back. */
  add(position: Vec2, { count, speed = 0, heading = 0, spread = TURN, ...look }: Burst): () => void {
    const room = MAX_PARTICLES - this.#all.length;
    const added = Array.from({ length: Math.min(room, Math.floor(count + Math.random())) }, () => {
      const angle = heading + (Math.random() - 0.5) * spread;
      const velocity = Vec2.scale(
        { x: Math.cos(angle), y: Math.sin(angle) },
        speed * (0.4 + 0.6 * Math.random()),
      );
      return { ...look, position, velocity, age: 0 };
    });
    this.#all.push(...added);
    return () => {
      for (const particle of added) particle.age = Infinity;
    };
  }

  update({ deck }: World, seconds: number): void {
    for (let i = 0; i < DUST_RATE * seconds; i++) {
      const cell = FLOOR[Math.floor(Math.random() * FLOOR.length)]!;
      const { wind, pressure } = deck.sample(cell)!;
      if (pressure < 1500 || Vec2.length(wind) < 0.6) continue;
      const position = { x: cell.x + Math.random(), y: cell.y + Math.random() };
      this.add(position, { kind: 'dust', color: '#d8ecff', size: 0.04, seconds: 1.2, count: 1 });
    }
    this.#all = this.#all.filter((particle) => {
      particle.age += seconds;
      const air = deck.sample(cellAt(particle.position));
      if (particle.kind === 'dust' && air?.totalMoles) particle.velocity = Vec2.scale(air.wind, 1.8);
      if (particle.kind === 'puff' && air?.classification === 'solid') particle.velocity = { x: 0, y: 0 };
      particle.position = Vec2.add(particle.position, Vec2.scale(particle.velocity, seconds));
      return (
        particle.age < particle.seconds && !(particle.kind === 'dust' && air?.classification === 'solid')
      );
    });
  }

  draw(pen: Pen): void {
    for (const { kind, color, size, seconds, position, velocity, age } of this.#all) {
      const { x, y } = position;
      const life = age / seconds;
      pen.globalAlpha =
        kind === 'dust' ? 0.5 * Math.sin(Math.PI * life) : (kind === 'puff' ? 0.4 : 1) * (1 - life);
      if (kind === 'puff') disc(pen, color, x, y, size * (0.15 + life));
      else if (kind === 'flash') {
        glow(pen, color, position, size, 1);
        ring(pen, color, position, size * Math.sqrt(life), 0.12 * (1 - life));
      } else line(pen, color, size, x, y, x - 0.05 * velocity.x, y - 0.05 * velocity.y);
    }
    pen.globalAlpha = 1;
  }
}
