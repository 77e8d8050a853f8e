import type { Body, BodyProperties, Collider, PhysicsContext } from '@orrery/physics';
import type { RefObject } from 'react';
import { Matrix4, type Object3D, Quaternion, Vector3 } from 'three';
import { listPieces, type Part, type Piece } from './body-shapes.js';
import {
  decompose,
  toFilter,
  toMaterial,
  toMatrix,
  toMotionType,
  toProperties,
  toVector,
} from './conversions.js';
import type { RigidBodyProps } from './props.js';

/** The engine has no body without a shape, so one that has no solid collider gets this, on no layer's path. */
const SPECK = { type: 'sphere', radius: 0.001 } as const;
const EVERY_LAYER = 0xffffffff;

const scratch = /* @__PURE__ */ (() => ({
  position: new Vector3(),
  rotation: new Quaternion(),
  world: new Matrix4(),
  local: new Matrix4(),
}))();

/** The engine's side of one mounted `<RigidBody>`. */
export class DeclaredBody {
  readonly body: Body;
  readonly object: Object3D;
  readonly props: Readonly<RefObject<RigidBodyProps>>;
  /** Its own first, and then its attachments. */
  colliders: { readonly collider: Collider; readonly part: Part | undefined }[] = [];
  readonly #parts: ReadonlySet<Part>;
  readonly #worldScale = new Vector3();
  #main: Piece | undefined;

  constructor(
    physics: PhysicsContext,
    object: Object3D,
    props: Readonly<RefObject<RigidBodyProps>>,
    parts: ReadonlySet<Part>,
  ) {
    this.object = object;
    this.props = props;
    this.#parts = parts;
    const { position, rotation } = this.#placeObject();
    const { main, attached } = listPieces(object, props.current, parts);
    const { linearVelocity, angularVelocity } = props.current;
    const motionType = toMotionType(props.current);
    const velocities = {
      linearVelocity: toVector(linearVelocity),
      angularVelocity: toVector(angularVelocity),
    };
    this.#main = main;
    this.body = physics.createBody({
      ...this.#properties(),
      ...(motionType === 'static' ? {} : velocities),
      shape: main?.shape ?? SPECK,
      position,
      rotation,
      motionType,
    });
    try {
      this.#attach(attached);
    } catch (error) {
      this.body.destroy();
      throw error;
    }
  }

  /** Measures its meshes and colliders again, at the scale that its props now give. */
  reshape(): void {
    this.#placeObject();
    const { main, attached } = listPieces(this.object, this.props.current, this.#parts);
    for (const { collider } of this.colliders.slice(1)) if (collider.isAlive) collider.destroy();
    this.#main = main;
    this.body.setShape(main?.shape ?? SPECK);
    this.#attach(attached);
    this.configure();
    this.draw(this.body);
  }

  configure(): void {
    const motionType = toMotionType(this.props.current);
    if (motionType !== this.body.motionType) this.body.setMotionType(motionType);
    this.body.configure(this.#properties());
  }

  teleport(part: 'position' | 'rotation'): void {
    this.body.setPose({ [part]: this.#placeObject()[part] });
    this.draw(this.body);
  }

  /** Puts its group at a pose in the world, whatever its ancestors do. */
  draw({ position, rotation }: Pick<Body, 'position' | 'rotation'>): void {
    const { object } = this;
    const { world, local } = scratch;
    world.compose(scratch.position.copy(position), scratch.rotation.copy(rotation), this.#worldScale);
    object.parent?.updateWorldMatrix(true, false);
    if (object.parent) world.premultiply(local.copy(object.parent.matrixWorld).invert());
    world.decompose(object.position, object.quaternion, object.scale);
  }

  /** Puts its group where its props say, and returns that pose in the world. */
  #placeObject(): ReturnType<typeof decompose> {
    const { object } = this;
    toMatrix(this.props.current).decompose(object.position, object.quaternion, object.scale);
    object.updateWorldMatrix(true, false);
    const placed = decompose(object.matrixWorld);
    this.#worldScale.copy(placed.scale);
    return placed;
  }

  #properties(): BodyProperties {
    const main = this.#main;
    const props = this.props.current;
    const properties = {
      ...toProperties(props, main !== undefined),
      material: main?.material ?? toMaterial({}, props),
    };
    return main ? properties : { ...properties, ignoredLayerMask: EVERY_LAYER };
  }

  #attach(pieces: readonly Piece[]): void {
    this.colliders = [{ collider: this.body, part: this.#main?.part }];
    for (const { part, ...options } of pieces)
      this.colliders.push({
        collider: this.body.attach({ ...options, ...toFilter(this.props.current) }),
        part,
      });
  }
}
