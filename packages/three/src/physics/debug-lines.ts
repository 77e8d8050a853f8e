import { type DrawOptions, type PhysicsContext, tessellate } from '@orrery/physics';
import { Lines } from '../lines.js';

/** The wire outlines of every collider, with contacts and joints, as the last tick left them. */
export class PhysicsDebugLines extends Lines {
  /** What to draw. It may be replaced at any time. */
  options: DrawOptions;
  readonly #physics: PhysicsContext;

  constructor(physics: PhysicsContext, options: DrawOptions = {}) {
    super({ vertexColors: true, toneMapped: false });
    this.#physics = physics;
    this.options = options;
    this.update();
  }

  /** Call it once a frame. It does nothing while `visible` is false. */
  update(): void {
    if (!this.visible) return;
    const { positions, colors } = tessellate(this.#physics.diagnostics.draw(this.options));
    this.setSegments(positions, colors);
  }
}
