import { BufferAttribute, BufferGeometry, Points, PointsMaterial } from 'three';

/** Contact points, at one size on the screen: the engine's own crosses are 6 cm wide, and vanish in a large scene. */
export class ContactDots {
  readonly object: Points<BufferGeometry, PointsMaterial> = new Points(
    new BufferGeometry(),
    new PointsMaterial({
      color: 0xff2d2d,
      size: 4,
      sizeAttenuation: false,
      depthTest: false,
      transparent: true,
    }),
  );

  constructor() {
    this.object.frustumCulled = false;
    this.object.visible = false;
    this.object.renderOrder = 4;
  }

  set(positions: Float32Array): void {
    this.object.geometry.dispose();
    this.object.geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
    this.object.visible = positions.length > 0;
  }

  dispose(): void {
    this.object.geometry.dispose();
    this.object.material.dispose();
  }
}
