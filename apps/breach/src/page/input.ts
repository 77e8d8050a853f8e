import type { Vec2 } from '@orrery/maths';
import { AIM_STEPS, type Controls } from '../rules/crew.js';

/** By position on the keyboard, so that other layouts keep the same cluster. */
const KEYS = {
  left: ['KeyA', 'ArrowLeft'],
  right: ['KeyD', 'ArrowRight'],
  up: ['KeyW', 'ArrowUp'],
  down: ['KeyS', 'ArrowDown'],
  spray: ['Space', 'Pointer'],
  work: ['KeyE'],
};

/** The keyboard and the mouse. */
export class Input {
  readonly #held = new Set<string>();
  /** In CSS pixels. Until the mouse moves, a player aims the way that they walk. */
  #pointer: Vec2 | undefined;
  #angle = 0;

  constructor(surface: HTMLElement, onPress: (code: string) => void) {
    addEventListener('keydown', (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (Object.values(KEYS).flat().includes(event.code)) event.preventDefault();
      if (event.repeat) return;
      this.#held.add(event.code);
      onPress(event.code);
    });
    addEventListener('keyup', ({ code }) => this.#held.delete(code));
    // A key that is let go in another tab never reports it.
    addEventListener('blur', () => this.#held.clear());
    surface.addEventListener('pointerdown', ({ button }) => button === 0 && this.#held.add('Pointer'));
    addEventListener('pointerup', () => this.#held.delete('Pointer'));
    addEventListener('pointermove', ({ clientX, clientY }) => {
      this.#pointer = { x: clientX, y: clientY };
    });
  }

  /** `origin` is where the player stands on the screen. */
  read(origin: Vec2 | undefined): Controls {
    const level = (name: keyof typeof KEYS): number =>
      KEYS[name].some((code) => this.#held.has(code)) ? 1 : 0;
    const [x, y] = [level('right') - level('left'), level('down') - level('up')];
    if (this.#pointer && origin)
      this.#angle = Math.atan2(this.#pointer.y - origin.y, this.#pointer.x - origin.x);
    else if (x || y) this.#angle = Math.atan2(y, x);
    const aim = (Math.round((this.#angle / (2 * Math.PI)) * AIM_STEPS) + AIM_STEPS) % AIM_STEPS;
    return { x, y, aim, isSpraying: level('spray') === 1, isWorking: level('work') === 1 };
  }
}
