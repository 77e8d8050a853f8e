import { FixedTransform, FixedVec3 } from '@orrery/fixed-point';
import { HitList } from '@orrery/physics';
import { defineCommand, defineMember, defineSystem, Stack } from '@orrery/runtime';
import { describeConformance } from '../../src/conformance.js';
import { addWalkers, createContext, observeWalkers, walkerMutators, walkerRefusals } from './walkers.js';

const v = (x = 0, y = 0, z = 0) => ({ x, y, z });
const cuboid = (size = 1) => ({ type: 'cuboid', size: v(size, size, size) });
const ball = { type: 'sphere', radius: 0.5 };
const FIRST_ID = 2 ** 24;

function create() {
  const physics = createContext();
  const ground = physics.gridWorld.createVoxelGrid({ size: v(12, 1, 12), cells: Array(144).fill(1) });
  physics.createCollider({ shape: ground.shape, position: v(-6, -1, -6) });
  for (let i = 0; i < 6; i++)
    physics.createBody({ shape: i % 2 ? ball : cuboid(), position: v(0.2 * i, 0.5 + i) });
  physics.createBody({ shape: cuboid(), position: v(-1.2, 0.5), motionType: 'kinematic' });
  physics.createCollider({ shape: ball, position: v(0, 1), isTrigger: true });
  physics.createCollider2D({ shape: { type: 'box', size: { x: 9, y: 1 } } });
  physics.createBody2D({
    shape: { type: 'circle', radius: 0.5 },
    position: { x: 0, y: 1 },
    angularVelocity: 3,
  });
  addWalkers(physics);
  return physics;
}

const at = (physics, slot) => physics.getCollider(FIRST_ID + slot);
const gridAt = (physics, slot) => physics.gridWorld.getVoxelGrid(FIRST_ID + slot);

function observe(physics) {
  physics.query3D.raycastAll({ origin: v(0, 9), direction: v(0, -1) }, new HitList());
  physics.query3D.sweep({ shape: cuboid(0.3), position: v(-5, 1), direction: v(1) });
  physics.query2D.overlap({ shape: { type: 'circle', radius: 3 }, position: { x: 0, y: 0 } });
  physics.onContact('stay', () => {});
  for (const id of physics.getJointIds('3d')) physics.getJoint(id).positionError;
  observeWalkers(physics);
  if (physics.settings.mode === 'mixed') physics.queryMixed.raycast({ origin: v(0, 9), direction: v(0, -1) });
  physics.diagnostics.enable({ includeStays: true });
  physics.diagnostics.draw({ bounds: true, queries: true });
  physics.visualize(0.5);
}

const landOf = ({ gridWorld }) => gridWorld.getHeightField(gridWorld.findId('land'));
const carOf = (physics) => physics.getVehicle(physics.findId('car'));
const heroOf = (physics) => physics.getCharacter(physics.findId('passenger'));

/** They build a second place, 20 m along X. */
const gameMutators = {
  createHeightField: (physics) =>
    physics.gridWorld.createHeightField({ columns: 6, rows: 6, spacing: 2, key: 'land' }),
  placeLand: (physics) => physics.createCollider({ shape: landOf(physics).shape, position: v(15, 0, -5) }),
  placeLedge: (physics) =>
    physics.createCollider({
      shape: cuboid(2),
      position: v(23, 2, 3),
      isOneWay: true,
      surfaceVelocity: v(1),
    }),
  placePassenger: (physics) =>
    physics.createCharacter({ shape: 'box', position: v(23.5, 3.902, 3), key: 'passenger' }),
  placeParcel: (physics) => physics.createBody({ shape: ball, position: v(22.4, 3.5, 3), key: 'parcel' }),
  createVehicle: (physics) => physics.createVehicle({ position: v(20, 0.8), key: 'car' }),
  setControls: (physics) => carOf(physics).setControls({ throttle: 1, steering: 0.5 }),
  configureVehicle: (physics) => carOf(physics).configure({ topSpeed: 3, mass: 900 }),
  attach: (physics) => carOf(physics).attach({ shape: ball, position: v(0, -0.4, 2) }),
  setHeights: (physics) => landOf(physics).setHeights([0.3], { column: 2, row: 3 }),
  setHoles: (physics) => landOf(physics).setHoles({ column: 0, row: 0 }, true),
  createFluid: (physics) => physics.createFluid({ shape: cuboid(4), position: v(20, -1.3), key: 'pond' }),
  configureFluid: (physics) => physics.getFluid(physics.findId('pond')).configure({ flow: v(1) }),
  dropThrough: (physics) => physics.getBody(physics.findId('parcel')).dropThrough(),
  dropCharacter: (physics) => heroOf(physics).dropThrough(),
  pushCharacter: (physics) => heroOf(physics).applyImpulse(v(80)),
  applyRadialImpulse: (physics) => physics.applyRadialImpulse({ position: v(22, 1), radius: 4, impulse: 20 }),
};

describeConformance('physics', {
  create,
  createEmpty: () => createContext(),
  observe,
  mutators: {
    ...walkerMutators,
    createBody: (physics) =>
      physics.createBody({ shape: { type: 'cone', radius: 1, height: 1 }, position: v(3, 0.6) }),
    createCollider: (physics) =>
      physics.createCollider({ shape: { type: 'triangle-mesh', points: [3, 0, 0, 4, 1, 0, 3, 0, 1] } }),
    applyForce: (physics) => at(physics, 1).applyForce(v(20), v(0, 1)),
    applyTorque: (physics) => at(physics, 2).applyTorque(v(0, 5)),
    applyImpulse: (physics) => at(physics, 3).applyImpulse(v(0, 0, 1)),
    applyAngularImpulse: (physics) => physics.getBody2D(FIRST_ID + 10).applyAngularImpulse(1),
    setLinearVelocity: (physics) => at(physics, 4).setLinearVelocity(v(1)),
    moveTo: (physics) => at(physics, 7).moveTo({ position: v(-0.9, 0.5) }),
    sampleAgents(physics) {
      const transform = new FixedTransform();
      at(physics, 8).setAgent({ transform });
      transform.localPosition = FixedVec3.fromNumbers(v(0, 2));
      at(physics, 8).refresh();
      at(physics, 8).setAgent(undefined);
    },
    setPose: (physics) => at(physics, 6).setPose({ position: v(-3, 0.5) }),
    setScale: (physics) => at(physics, 5).setScale(v(1, 2, 1)),
    setShape: (physics) => at(physics, 2).setShape({ type: 'capsule', radius: 0.3, height: 1 }),
    configure: (physics) =>
      at(physics, 3).configure({ density: 3, layer: 2, material: { restitution: 0.5 } }),
    sleep: (physics) => at(physics, 6).sleep(),
    wake: (physics) => at(physics, 6).wake(),
    setParent: (physics) => at(physics, 2).setParent(at(physics, 1)),
    createJoint: (physics) =>
      physics.createJoint({ type: 'hinge', bodyA: at(physics, 5), bodyB: at(physics, 6), breakForce: 40 }),
    createJoint2D: (physics) =>
      physics.createJoint2D({
        type: 'prismatic',
        bodyB: physics.getBody2D(FIRST_ID + 10),
        limits: { min: -0.1 },
      }),
    configureJoint: (physics) => physics.getJoint(FIRST_ID).configure({ motor: { speed: 30 } }),
    createRagdoll(physics) {
      const links = [3, 4, 5].map((slot) => at(physics, slot));
      const joints = [0, 1].map((i) => ({
        type: 'cone-twist',
        bodyA: links[i],
        bodyB: links[i + 1],
        limits: { swing: 0.1 },
      }));
      physics.createRagdoll({ links, joints, selfCollision: 'suppress-all' });
    },
    deactivateToKinematic: (physics) => physics.getRagdoll(FIRST_ID).deactivateToKinematic(),
    activateDynamic: (physics) => physics.getRagdoll(FIRST_ID).activateDynamic(),
    destroyJoint: (physics) => physics.getJoint(FIRST_ID + 2).destroy(),
    destroyRagdoll: (physics) => physics.getRagdoll(FIRST_ID).destroy(),
    setMotionType: (physics) => at(physics, 7).setMotionType('dynamic'),
    deactivate: (physics) => at(physics, 1).deactivate(),
    activate: (physics) => at(physics, 1).activate({ position: v(0, 0.5, 3) }),
    destroy: (physics) => at(physics, 6).destroy(),
    createGrid: (physics) => physics.gridWorld.createVoxelGrid({ size: v(2, 1, 1) }),
    setCells: (physics) => gridAt(physics, 1).setCells([1, 2]),
    fillCells: (physics) => gridAt(physics, 0).fillCells(v(5, 0, 8), v(6, 0, 9), 0),
    destroyGrid: (physics) => gridAt(physics, 1).destroy(),
    ...gameMutators,
    setLayersCollide: (physics) => physics.setLayersCollide(0, 2, false),
    applySettings: (physics) => physics.applySettings({ substeps: 3 }),
    mix: (physics) => physics.applySettings({ mode: 'mixed', halfThickness: 0.3 }),
    raise: (physics) => physics.getBody2D(FIRST_ID + 10).configure({ elevation: 0.4, halfThickness: 0.4 }),
    shoot: (physics) =>
      physics.createBody({
        shape: { type: 'sphere', radius: 0.05 },
        key: 'shot',
        position: v(0, 9),
        linearVelocity: v(0, -300),
        continuousCollision: 'auto',
        dragArea: 0.001,
      }),
    applyEnvironment: (physics) => physics.applyEnvironment({ gravity: v(1, -5) }),
    setTickRate: (physics) => physics.setTickRate(30),
    simulate: (physics) => physics.simulate(),
  },
  refusals: {
    ...walkerRefusals,
    'a bad last option': (physics) => physics.createBody({ shape: cuboid(3), canSleep: 1 }),
    'a bad last property': (physics) => at(physics, 1).configure({ layer: 3, frozenAxes: 'x' }),
    'a pose with a bad scale': (physics) =>
      physics.apply({ type: 'setPose', args: { id: FIRST_ID + 1, position: v(5), scale: v(1e-7, 1, 1) } }),
    'a bad last sample': (physics) =>
      physics.apply({
        type: 'sampleAgents',
        args: { samples: [{ id: FIRST_ID + 8, position: v(5) }, { id: 3 }] },
      }),
    'a ragdoll with a bad last joint'(physics) {
      const [bodyA, bodyB] = [at(physics, 1), at(physics, 2)];
      physics.createRagdoll({
        links: [bodyA, bodyB],
        joints: ['fixed', 'pin'].map((type) => ({ type, bodyA, bodyB })),
      });
    },
    'a key with a bad last property': (physics) =>
      physics.createBody({ shape: ball, key: 'shot', elevation: 1 }),
    'too great an impulse': (physics) => at(physics, 1).applyImpulse(v(1e9)),
    'a vehicle with a bad last wheel': (physics) =>
      physics.createVehicle({ wheels: [{ position: v() }, {}] }),
    'a fluid with a bad flow': (physics) => physics.createFluid({ shape: ball, flow: 1 }),
    'a dynamic grid': (physics) => at(physics, 1).setShape(gridAt(physics, 0).shape),
    'a grid in use': (physics) => gridAt(physics, 0).destroy(),
    'a bad last setting': (physics) => physics.applySettings({ sleep: false, substeps: 0 }),
    ...Object.fromEntries(
      [
        'createBody',
        'destroy',
        'configure',
        'applyForce',
        'fillCells',
        'applySettings',
        'setTickRate',
        'createJoint',
        'configureJoint',
        'destroyJoint',
        'createRagdoll',
        'switchRagdoll',
        'destroyRagdoll',
        'attach',
        'createHeightField',
        'setHeights',
        'setHoles',
        'createFluid',
        'applyRadialImpulse',
        'createVehicle',
        'setControls',
      ].map((type) => [`${type} without arguments`, (physics) => physics.apply({ type })]),
    ),
  },
});

const key = defineMember('physics');
const wind = defineSystem({
  key: 'wind',
  version: 1,
  state: {},
  tick: (_, stack) => at(stack.get(key), 3).applyForce(v(stack.tickCount % 3)),
});
const explode = defineCommand({
  key: 'explode',
  apply({ strength }, stack) {
    const physics = stack.get(key);
    at(physics, 2).destroy();
    physics.createBody({ shape: ball, position: v(0, 0.5, 1) });
    at(physics, 1).applyImpulse(v(strength));
  },
});

describeConformance('physics in a stack', {
  create: () => new Stack({ members: [wind, key.use(create())], commands: [explode] }),
  createEmpty: () => new Stack({ members: [wind, key.use(createContext())], commands: [explode] }),
  observe: (stack) => observe(stack.get(key)),
  mutators: {
    push: (stack) => at(stack.get(key), 4).applyImpulse(v(1)),
    explode: (stack) => stack.apply(explode.create({ strength: 2 })),
  },
  refusals: {
    'a command that fails half-way': (stack) => stack.apply(explode.create({ strength: 1e9 })),
    'a new rate': (stack) => stack.get(key).setTickRate(30),
    'a reset': (stack) => stack.get(key).reset(),
  },
});
