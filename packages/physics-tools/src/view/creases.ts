import {
  EdgesGeometry,
  InstancedBufferGeometry,
  type InstancedMesh,
  LineSegments,
  ShaderMaterial,
} from 'three';

/** Degrees between faces. The facets of a round shape meet at less. */
const LEAST_ANGLE = 40;

const vertexShader = /* glsl */ `
attribute mat4 pose;
void main() {
  gl_Position = projectionMatrix * modelViewMatrix * pose * vec4(position, 1.0);
}`;

const fragmentShader = /* glsl */ `
void main() {
  gl_FragColor = vec4(0.72, 0.76, 0.86, 0.45);
}`;

export type Creases = LineSegments<InstancedBufferGeometry, ShaderMaterial>;

export function createCreaseMaterial(): ShaderMaterial {
  return new ShaderMaterial({ vertexShader, fragmentShader, transparent: true, depthWrite: false });
}

/** The sharp edges of every instance of a mesh. Without them, a grey step cannot be told from the grey floor. */
export function addCreases(mesh: InstancedMesh, material: ShaderMaterial): Creases {
  const geometry = new InstancedBufferGeometry()
    .setAttribute('position', new EdgesGeometry(mesh.geometry, LEAST_ANGLE).getAttribute('position'))
    .setAttribute('pose', mesh.instanceMatrix);
  const creases = new LineSegments(geometry, material);
  creases.frustumCulled = false;
  mesh.add(creases);
  return creases;
}
