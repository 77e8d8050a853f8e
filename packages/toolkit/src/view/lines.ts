import {
  BufferAttribute,
  BufferGeometry,
  LineBasicMaterial,
  type LineBasicMaterialParameters,
  LineSegments,
} from 'three';

export function joinArrays(parts: Iterable<Float32Array>): Float32Array {
  const list = [...parts];
  const joined = new Float32Array(list.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of list) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}

/** Any number of line segments in one draw call. */
export class Lines {
  readonly object: LineSegments<BufferGeometry, LineBasicMaterial>;

  constructor(style: LineBasicMaterialParameters) {
    this.object = new LineSegments(
      new BufferGeometry(),
      new LineBasicMaterial({ transparent: true, ...style }),
    );
    this.object.frustumCulled = false;
    this.object.visible = false;
    this.object.renderOrder = 3;
  }

  /** Pairs of ends as x, y and z, and optionally their red, green and blue. */
  set(positions: ArrayLike<number>, colors?: Float32Array): void {
    const { object } = this;
    object.geometry.dispose();
    object.geometry = new BufferGeometry().setAttribute(
      'position',
      new BufferAttribute(new Float32Array(positions), 3),
    );
    if (colors) object.geometry.setAttribute('color', new BufferAttribute(colors, 3));
    object.visible = positions.length > 0;
  }

  dispose(): void {
    this.object.geometry.dispose();
    this.object.material.dispose();
  }
}
