import type { Frame } from '@orrery/toolkit';
import type { OperationResult, ViewSession } from '@orrery/toolkit/view';
import { type Signal, signal } from '@preact/signals';
import type { PictureRequest, SandFramePicture } from '../frames.js';

export type SandInfo = OperationResult<'getSand'>;
export type Material = SandInfo['materials'][number];
export type Rect = SandInfo['home'];
export type Point = Pick<Rect, 'x' | 'y'>;
export type Look = Record<'light' | 'edges' | 'waves' | 'particles' | 'heat' | 'bodies' | 'lamps', boolean>;

export type Blueprint = OperationResult<'copySand'>['blueprint'];

/** A light that the user has placed. It is part of the view, and not of the world. */
export interface Light extends Point {
  readonly radius: number;
}

const TORCH = { radius: 110, intensity: 1.2 };

/** What the sand view, its tools and its panel share. */
export class SandState {
  readonly info: Signal<SandInfo | undefined> = signal();
  /** The cells in view. */
  readonly rect: Signal<Rect | undefined> = signal();
  /** The last one that the workbench drew. */
  readonly picture: Signal<SandFramePicture | undefined> = signal();
  /** The cell under the pointer. */
  readonly hover: Signal<Point | undefined> = signal();
  readonly memberName: Signal<string> = signal('');
  readonly materialName: Signal<string> = signal('');
  readonly layer: Signal<'foreground' | 'background'> = signal('foreground');
  readonly replaces: Signal<boolean> = signal(true);
  /** Cells. */
  readonly radius: Signal<number> = signal(4);
  readonly blastRadius: Signal<number> = signal(16);
  readonly look: Signal<Look> = signal({
    light: true,
    edges: true,
    waves: true,
    particles: true,
    heat: true,
    bodies: true,
    lamps: true,
  });
  readonly temperature: Signal<number> = signal(900);
  readonly selection: Signal<Rect | undefined> = signal();
  readonly clipboard: Signal<Blueprint | undefined> = signal();
  readonly pasteClears: Signal<boolean> = signal(false);
  readonly lights: Signal<readonly Light[]> = signal([]);
  readonly lightRadius: Signal<number> = signal(80);
  readonly hasTorch: Signal<boolean> = signal(false);
  readonly showsAwake: Signal<boolean> = signal(false);
  readonly follows: Signal<boolean> = signal(false);
  readonly #session: ViewSession;

  constructor(session: ViewSession) {
    this.#session = session;
  }

  get member(): string | undefined {
    const members = this.#session.membersOf('sand');
    return members.find((name) => name === this.memberName.value) ?? members[0];
  }

  get pictureRequest(): PictureRequest | undefined {
    const rect = this.rect.value;
    const torch = this.hasTorch.value && this.hover.value;
    const lights = [...this.lights.value, ...(torch ? [{ ...torch, ...TORCH }] : [])];
    return rect && { member: this.member, rect, lights, ...this.look.value };
  }

  apply({ sand }: Frame): void {
    for (const { picture } of sand) if (picture) this.picture.value = picture;
  }

  /** Those that can be painted: all but `empty` and `boundary`. */
  get materials(): Material[] {
    return this.info.value?.materials.slice(2) ?? [];
  }

  get material(): string | undefined {
    const { materials } = this;
    return (materials.find(({ name }) => name === this.materialName.value) ?? materials[0])?.name;
  }
}
