import type { ColliderId, ContactEvent, PhysicsContext } from '@orrery/physics';
import { callIsolated } from '@orrery/runtime/engine';
import type { Runner } from '../runner.js';
import type { DeclaredBody } from './declared-body.js';
import type { EventProps } from './props.js';

interface Touch {
  readonly handler: keyof EventProps;
  readonly ids: readonly [ColliderId, ColliderId];
  readonly contact?: ContactEvent;
}

/** The `<RigidBody>`s of one context. It draws them, and hands them their events. */
export class BodyRegistry {
  readonly #physics: PhysicsContext;
  /** By the id of the body, and of each attachment. */
  readonly #owners = new Map<ColliderId, DeclaredBody>();
  readonly #misshapen = new Set<DeclaredBody>();
  readonly #start: () => (() => void)[];
  #subscriptions: (() => void)[] = [];
  #touches: Touch[] = [];

  constructor(runner: Runner, physics: PhysicsContext) {
    this.#physics = physics;
    this.#start = () => {
      const track = runner.view.track(physics, {
        onUpdate: ({ items }) => {
          for (const item of items) {
            const owner = this.#owners.get(item.id);
            if (owner?.body.identity === item.identity) owner.draw(item);
          }
        },
      });
      return [
        () => track.dispose(),
        runner.beforeFrame.add(() => this.#reshape()),
        runner.subscribe(() => this.#dispatch()),
        ...this.#listen('enter', 'onCollisionEnter', 'onIntersectionEnter'),
        ...this.#listen('exit', 'onCollisionExit', 'onIntersectionExit'),
      ];
    };
  }

  add(declared: DeclaredBody): void {
    if (this.#subscriptions.length === 0) this.#subscriptions = this.#start();
    for (const { collider } of declared.colliders) this.#owners.set(collider.id, declared);
  }

  remove(declared: DeclaredBody): void {
    this.#forget(declared);
    this.#misshapen.delete(declared);
    if (!this.#physics.isDisposed && declared.body.isAlive) declared.body.destroy();
    if (this.#owners.size > 0) return;
    for (const unsubscribe of this.#subscriptions.splice(0)) unsubscribe();
    this.#touches = [];
  }

  /** Its colliders come and go one by one, so it is measured once, before the next frame. */
  markMisshapen(declared: DeclaredBody): void {
    this.#misshapen.add(declared);
  }

  #forget(declared: DeclaredBody): void {
    for (const { collider } of declared.colliders)
      if (this.#owners.get(collider.id) === declared) this.#owners.delete(collider.id);
  }

  #reshape(): void {
    for (const declared of this.#misshapen) {
      this.#misshapen.delete(declared);
      this.#forget(declared);
      if (declared.body.isAlive) callIsolated(() => declared.reshape());
      this.add(declared);
    }
  }

  #listen(
    phase: 'enter' | 'exit',
    collision: keyof EventProps,
    intersection: keyof EventProps,
  ): (() => void)[] {
    const physics = this.#physics;
    const queue = (touch: Touch): void => void (physics.isReplaying || this.#touches.push(touch));
    return [
      physics.onContact(phase, (contact) =>
        queue({ handler: collision, ids: [contact.colliderA, contact.colliderB], contact }),
      ),
      physics.onTrigger(phase, ({ trigger, other }) => {
        // A goal that stands on the floor has not been entered by it.
        const isScenery = [trigger, other].every((id) => physics.getCollider(id)?.isStatic);
        if (!isScenery) queue({ handler: intersection, ids: [trigger, other] });
      }),
    ];
  }

  #dispatch(): void {
    for (const touch of this.#touches.splice(0)) {
      const [a, b] = touch.ids;
      this.#tell(touch, a, b);
      this.#tell(touch, b, a);
    }
  }

  #tell({ handler, contact }: Touch, id: ColliderId, otherId: ColliderId): void {
    const [owner, other] = [this.#owners.get(id), this.#owners.get(otherId)];
    const part = owner?.colliders.find(({ collider }) => collider.id === id)?.part;
    const event = { other: { id: otherId, body: other?.body, object: other?.object }, contact };
    for (const props of [part?.props, owner?.props]) callIsolated(() => props?.current[handler]?.(event));
  }
}

const registries = /* @__PURE__ */ new WeakMap<Runner, BodyRegistry>();

export function registryOf(runner: Runner, physics: PhysicsContext): BodyRegistry {
  if (!registries.has(runner)) registries.set(runner, new BodyRegistry(runner, physics));
  return registries.get(runner)!;
}
