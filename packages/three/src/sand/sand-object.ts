import { requireNumber } from '@orrery/runtime/engine';
import type { SandWorld } from '@orrery/sand';
import { SandRenderer, type SandView } from '@orrery/sand/render';
import { DataTexture, Group, Mesh, MeshBasicMaterial, PlaneGeometry, SRGBColorSpace } from 'three';

/** The rectangle of cells to draw, and how, as `SandRenderer` takes them. */
export type SandObjectView = Omit<SandView, 'out'>;

export interface SandObjectOptions extends SandObjectView {
  /** Metres. Default 1. */
  readonly cellSize?: number | undefined;
}

/** A rectangle of a sand world, as a picture in the X/Y plane. Sand has y down, so cell x, y lies at x, -y. */
export class SandObject extends Group {
  /** It has its own light, so it takes none from the scene. */
  readonly material: MeshBasicMaterial = new MeshBasicMaterial({ transparent: true, toneMapped: false });
  readonly #plane: Mesh;
  readonly #renderer: SandRenderer;
  readonly #cellSize: number;
  #view: SandObjectView;
  #texture: DataTexture | undefined;

  constructor(world: SandWorld, { cellSize = 1, ...view }: SandObjectOptions) {
    super();
    this.#cellSize = requireNumber('SandObject', 'cellSize', cellSize, Number.MIN_VALUE);
    this.#view = view;
    this.#renderer = new SandRenderer(world);
    // Pixels come top row first, and a texture's first row is its lowest, so the plane is turned over.
    this.#plane = new Mesh(new PlaneGeometry().translate(0.5, 0.5, 0).scale(1, -1, 1), this.material);
    this.#plane.geometry.setIndex([0, 1, 2, 2, 1, 3]);
    this.add(this.#plane);
    this.update();
  }

  /** Draws the world again. `changes` last until they are changed, as `{ x, y }` does for a camera that scrolls. */
  update(changes: Partial<SandObjectView> = {}): void {
    const view = { ...this.#view, ...changes };
    const image = this.#texture?.image;
    const fits = image?.width === view.width && image.height === view.height;
    const out = fits ? (image.data as Uint8ClampedArray) : undefined;
    const { x, y, width, height, pixels } = this.#renderer.draw({ ...view, out });
    this.#view = view;
    if (!fits) {
      this.#texture?.dispose();
      this.material.map = this.#texture = new DataTexture(pixels, width, height);
      this.#texture.colorSpace = SRGBColorSpace;
    }
    this.#texture!.needsUpdate = true;
    const side = this.#cellSize;
    this.#plane.position.set(x * side, -y * side, 0);
    this.#plane.scale.set(width * side, height * side, 1);
  }

  override dispose(): void {
    super.dispose();
    for (const part of [this.#renderer, this.#plane.geometry, this.material, this.#texture]) part?.dispose();
  }
}
