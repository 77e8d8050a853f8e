import type { ColliderId } from '@orrery/physics';
import type { Stack } from '@orrery/runtime';
import { TrackedInstances, TrackedObjects } from '@orrery/three';
import { HeightFieldMesh } from '@orrery/three/physics';
import type { WorldView } from '@orrery/view';
import * as THREE from 'three';
import { RoundedBoxGeometry } from 'three/addons/geometries/RoundedBoxGeometry.js';
import { match, physics } from './game.ts';
import { CORNER, layers } from './level.ts';

const COLORS = ['#ff5d5d', '#4dabff', '#ffd43b', '#c77dff', '#38d9a9', '#ff922b', '#f783ac', '#e9ecef'];
export const colorOf = (player: number) => COLORS[player % COLORS.length];

const SKY = '#a9dcf5';
const matte = (color: string) => new THREE.MeshLambertMaterial({ color, flatShading: true });
const shadowed = <T extends THREE.Object3D>(it: T) =>
  Object.assign(it, { castShadow: true, receiveShadow: true });
const part = (geometry: THREE.BufferGeometry, material: THREE.Material) =>
  shadowed(new THREE.Mesh(geometry, material));

const paints = COLORS.map(matte);
const [dark, bare] = [matte('#27303f'), matte('#f1f3f5')];
const shapes = {
  body: new THREE.CapsuleGeometry(0.4, 1, 4, 10),
  visor: new RoundedBoxGeometry(0.6, 0.26, 0.4, 1, 0.1).translate(0, 0.5, 0.25),
  pack: new RoundedBoxGeometry(0.5, 0.6, 0.3, 1, 0.08).translate(0, 0.1, -0.42),
  chassis: new RoundedBoxGeometry(1.8, 0.6, 4, 1, 0.18),
  cabin: new RoundedBoxGeometry(1.5, 0.8, 1.9, 1, 0.25).translate(0, 0.45, -0.3),
  wheel: new THREE.CylinderGeometry(0.35, 0.35, 0.35, 10).rotateZ(Math.PI / 2),
  ball: new THREE.IcosahedronGeometry(0.25, 1),
  crate: new RoundedBoxGeometry(1, 1, 1, 1, 0.07),
  trunk: new THREE.CylinderGeometry(0.22, 0.32, 4, 6),
  crown: new THREE.ConeGeometry(1.7, 4.5, 7).translate(0, 2.6, 0),
};

function createIsland(stack: Stack): THREE.Mesh {
  const { gridWorld } = stack.get(physics);
  const material = new THREE.MeshLambertMaterial({ vertexColors: true, flatShading: true });
  const island = shadowed(
    new HeightFieldMesh(gridWorld.getHeightField(gridWorld.findId('island')!)!, material),
  );
  const points = island.geometry.getAttribute('position');
  const colors = Array.from({ length: points.count }, (_, at) => {
    const color = new THREE.Color(points.getY(at) < 1 ? '#ead9a2' : '#74b74a');
    return color.offsetHSL(0.008 * points.getY(at), 0, 0.04 * Math.random()).toArray();
  });
  island.geometry.setAttribute('color', new THREE.Float32BufferAttribute(colors.flat(), 3));
  return island.translateX(CORNER).translateZ(CORNER);
}

export function createScene(view: WorldView<Stack>) {
  const stack = view.simulation;
  const world = stack.get(physics);
  const inLayer = (layer: number) => world.poseSource({ layerMask: 1 << layer });
  const instances = (layer: number, geometry: THREE.BufferGeometry, color: () => THREE.ColorRepresentation) =>
    shadowed(new TrackedInstances(view, inLayer(layer), { geometry, material: matte('white'), color }));
  const playerIn = (id: ColliderId) =>
    Object.entries(stack.stateOf(match).players).find(([, { body, car }]) => id === body || id === car)?.[0];

  // The view makes and removes these meshes as bodies come and go, also when a prediction was wrong.
  const crates = instances(layers.crate, shapes.crate, () => 'white');
  const balls = instances(layers.ball, shapes.ball, () => '#27303f');
  const people = new TrackedObjects(view, inLayer(layers.player), {
    create: ({ id }) =>
      part(shapes.body, paints[Number(playerIn(id))]).add(part(shapes.visor, dark), part(shapes.pack, bare)),
  });
  const cars = new TrackedObjects(view, inLayer(layers.car), {
    create: () =>
      part(shapes.chassis, bare).add(
        ...[0, 1, 2, 3].map(() => part(shapes.wheel, dark)),
        part(shapes.cabin, dark),
      ),
  });

  const sun = Object.assign(new THREE.DirectionalLight('#fff1d6', 2.2), { castShadow: true });
  sun.position.set(28, 45, -32);
  sun.shadow.mapSize.set(2048, 2048);
  sun.shadow.normalBias = 0.06;
  Object.assign(sun.shadow.camera, { left: -50, right: 50, top: 50, bottom: -50 });
  const water = new THREE.MeshLambertMaterial({ color: '#2f9fd8', transparent: true, opacity: 0.85 });
  const scene = new THREE.Scene().add(
    ...[
      sun,
      new THREE.HemisphereLight(SKY, '#8a7b55', 1.6),
      createIsland(stack),
      crates,
      balls,
      people,
      cars,
    ],
    new THREE.Mesh(new THREE.CircleGeometry(500).rotateX(-Math.PI / 2), water),
    instances(layers.tree, shapes.trunk, () => '#7a5230'),
    instances(layers.tree, shapes.crown, () =>
      new THREE.Color('#2f7d46').offsetHSL(0.08 * Math.random() - 0.04, 0, 0),
    ),
  );
  scene.background = new THREE.Color(SKY);
  scene.fog = new THREE.Fog(SKY, 35, 130);

  /** Shows what the view does not know of: paint, drivers and wheels. */
  function refresh(): void {
    const { paint } = stack.stateOf(match);
    for (const { id } of crates.items) crates.setColor(id, id in paint ? colorOf(paint[id]) : '#dba763');
    for (const { id, value: car } of cars.items) {
      car.material = paints[Number(playerIn(id))] ?? bare;
      for (const [at, { position, rotation }] of world.getVehicle(id)!.wheels.entries()) {
        car.children[at].position.copy(position);
        car.children[at].quaternion.copy(rotation);
      }
    }
  }
  return { scene, refresh, find: (id: ColliderId) => people.get(id) ?? cars.get(id) };
}
