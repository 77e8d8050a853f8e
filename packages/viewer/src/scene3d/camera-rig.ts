import { MathUtils, MOUSE, PerspectiveCamera, type Vector3 } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';

/** Degrees, from the bottom of the view to the top. */
const FIELD_OF_VIEW = 32;
/** The share of the view that what is framed may fill. The rest is for the tools and the legend. */
const FILL = { across: 0.85, upright: 0.74 };

function spanOf(
  points: readonly Vector3[],
  measure: (point: Vector3) => number,
): { min: number; max: number } {
  const values = points.map(measure);
  return { min: values.reduce((a, b) => Math.min(a, b)), max: values.reduce((a, b) => Math.max(a, b)) };
}

/** An orbiting camera. The right button always orbits and the middle one pans, so that the left is free for tools. */
export class CameraRig {
  readonly camera: PerspectiveCamera = new PerspectiveCamera(FIELD_OF_VIEW);
  readonly #controls: OrbitControls;

  constructor(canvas: HTMLCanvasElement, onChange: () => void) {
    this.#controls = new OrbitControls(this.camera, canvas);
    this.#controls.zoomToCursor = true;
    this.#controls.addEventListener('change', () => {
      this.#setDepthRange();
      onChange();
    });
  }

  /** A planar world is panned where another would be orbited. */
  setButtons(isLeftFree: boolean, isPlanar: boolean): void {
    const turn = isPlanar ? MOUSE.PAN : MOUSE.ROTATE;
    this.#controls.mouseButtons = { LEFT: isLeftFree ? turn : null, MIDDLE: MOUSE.PAN, RIGHT: turn };
    this.#controls.touches.ONE = isLeftFree ? 0 : null;
  }

  /** Pixels that one unit covers at a distance of one, in a view `height` pixels high. */
  pixelsPerUnit(height: number): number {
    return height / (2 * Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2)));
  }

  setAspect(aspect: number): void {
    this.camera.aspect = aspect;
    this.camera.updateProjectionMatrix();
  }

  /** Looks at some points from `direction`, or from the side that it does now, as closely as shows them all. */
  frame(points: readonly Vector3[], direction?: Vector3): void {
    const { camera } = this;
    const { target } = this.#controls;
    const back = (direction ?? camera.position.clone().sub(target)).clone().normalize();
    const right = camera.up.clone().cross(back).normalize();
    const slope = Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2));
    const depths = spanOf(points, (point) => point.dot(back));
    let eye = depths.max + 1;
    target.copy(back).multiplyScalar((depths.min + depths.max) / 2);
    // On each axis of the picture, the two sides of the view close in until each touches a point.
    for (const [axis, spread] of [
      [right, FILL.across * slope * camera.aspect],
      [back.clone().cross(right), FILL.upright * slope],
    ] as const) {
      const low = spanOf(points, (point) => point.dot(axis) - spread * point.dot(back)).min;
      const high = spanOf(points, (point) => point.dot(axis) + spread * point.dot(back)).max;
      target.addScaledVector(axis, (low + high) / 2);
      eye = Math.max(eye, (high - low) / (2 * spread));
    }
    camera.position.copy(target).addScaledVector(back, eye - target.dot(back));
    this.#controls.update();
    this.#setDepthRange();
  }

  dispose(): void {
    this.#controls.dispose();
  }

  #setDepthRange(): void {
    const distance = this.camera.position.distanceTo(this.#controls.target);
    this.camera.near = distance / 50;
    this.camera.far = Math.max(2000, distance * 100);
    this.camera.updateProjectionMatrix();
    this.camera.updateMatrixWorld();
  }
}
