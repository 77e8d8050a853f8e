import {
  BufferAttribute,
  BufferGeometry,
  LineBasicMaterial,
  type LineBasicMaterialParameters,
  LineSegments,
} from 'three';

/** Any number of line segments in one draw call. */
export class Lines extends LineSegments<BufferGeometry, LineBasicMaterial> {
  constructor(style: LineBasicMaterialParameters = {}) {
    super(new BufferGeometry(), new LineBasicMaterial({ transparent: true, ...style }));
    this.frustumCulled = false;
    this.visible = false;
    this.renderOrder = 3;
  }

  /** Pairs of ends as x, y and z, and optionally their linear red, green and blue. */
  setSegments(positions: ArrayLike<number>, colors?: Float32Array): void {
    this.geometry.dispose();
    this.geometry = new BufferGeometry().setAttribute(
      'position',
      new BufferAttribute(new Float32Array(positions), 3),
    );
    if (colors) this.geometry.setAttribute('color', new BufferAttribute(colors, 3));
    this.visible = positions.length > 0;
  }

  override dispose(): void {
    super.dispose();
    this.geometry.dispose();
    this.material.dispose();
  }
}
