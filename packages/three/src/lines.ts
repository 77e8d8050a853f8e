import {
  BufferAttribute,
  BufferGeometry,
  LineBasicMaterial,
  type LineBasicMaterialParameters,
  LineSegments,
} from 'three';

const toLinear = (channel: number): number =>
  channel < 0.04045 ? channel / 12.92 : ((channel + 0.055) / 1.055) ** 2.4;

/** Any number of line segments in one draw call. */
export class Lines extends LineSegments<BufferGeometry, LineBasicMaterial> {
  constructor(style: LineBasicMaterialParameters = {}) {
    super(new BufferGeometry(), new LineBasicMaterial({ transparent: true, ...style }));
    this.frustumCulled = false;
    this.material.visible = false;
    this.renderOrder = 3;
  }

  /** Pairs of ends as x, y and z, and optionally their red, green and blue in sRGB, from 0 to 1. */
  setSegments(positions: ArrayLike<number>, colors?: Float32Array): void {
    this.geometry.dispose();
    this.geometry = new BufferGeometry().setAttribute(
      'position',
      new BufferAttribute(new Float32Array(positions), 3),
    );
    if (colors) this.geometry.setAttribute('color', new BufferAttribute(colors.map(toLinear), 3));
    // The material, so that the object's own `visible` stays the user's.
    this.material.visible = positions.length > 0;
  }

  override dispose(): void {
    super.dispose();
    this.geometry.dispose();
    this.material.dispose();
  }
}
