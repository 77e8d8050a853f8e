import { type FireChunk, type FireParticles, listFireParticles } from '@orrery/sim-drawer';
import { joinArrays, type VoxelBox } from '@orrery/sim-drawer/core';
import { BufferAttribute, BufferGeometry, Group, Points, ShaderMaterial, Vector3, Vector4 } from 'three';

// Each cell is one soft sprite, moved off its centre by a hash of its place so that the grid does not show.
const vertexShader = /* glsl */ `
attribute vec4 cell;
uniform float viewportHeight;
uniform vec3 cutMin;
uniform vec3 cutMax;
varying float strength;
void main() {
  strength = cell.w;
  vec3 jitter = fract(sin(mat3(12.9, 78.2, 37.7, 39.3, 11.1, 83.1, 73.1, 52.2, 9.1) * cell.xyz) * 437.5) - 0.5;
  vec4 seen = modelViewMatrix * vec4(cell.xyz + 0.4 * jitter + vec3(0.0, 0.0, RISE), 1.0);
  float side = length(modelViewMatrix[0].xyz);
  // Towards the eye, or a flame would be hidden by the cell that it burns in.
  seen.xyz -= 0.9 * side * normalize(seen.xyz);
  bool isCut = any(lessThan(cell.xyz, cutMin)) || any(greaterThan(cell.xyz, cutMax));
  gl_Position = isCut ? vec4(2.0, 2.0, 2.0, 1.0) : projectionMatrix * seen;
  float pixelsPerCell = 0.5 * viewportHeight * projectionMatrix[1][1] * side / gl_Position.w;
  gl_PointSize = max(2.0, SIZE * (0.7 + 0.3 * strength + 0.3 * jitter.z) * pixelsPerCell);
}`;

const flameShader = /* glsl */ `
varying float strength;
void main() {
  vec2 at = vec2(2.0, -2.0) * (gl_PointCoord - 0.5);
  // A teardrop: wide below, and drawn to a tip above.
  float body = 1.0 - length(vec2(at.x * (1.55 + 1.7 * smoothstep(-0.5, 1.0, at.y)), at.y));
  if (body <= 0.0) discard;
  float core = smoothstep(0.25, 0.85, body - 0.2 * at.y) * strength;
  vec3 color = mix(mix(vec3(0.9, 0.2, 0.04), vec3(1.0, 0.58, 0.1), smoothstep(0.0, 0.4, body)), vec3(1.0, 0.93, 0.6), core);
  gl_FragColor = vec4(color, 0.85 * smoothstep(0.0, 0.45, body));
}`;

const hazeShader = /* glsl */ `
varying float strength;
void main() {
  float body = 1.0 - 2.0 * length(gl_PointCoord - 0.5);
  if (body <= 0.0) discard;
  gl_FragColor = vec4(COLOR, (0.08 + 0.34 * strength) * smoothstep(0.0, 0.9, body));
}`;

const looks = {
  smoke: { fragmentShader: hazeShader, defines: { SIZE: '2.6', RISE: '0.2', COLOR: 'vec3(0.6, 0.6, 0.64)' } },
  steam: { fragmentShader: hazeShader, defines: { SIZE: '2.6', RISE: '0.2', COLOR: 'vec3(0.9, 0.95, 1.0)' } },
  flames: { fragmentShader: flameShader, defines: { SIZE: '1.9', RISE: '0.7' } },
} as const;

type Cloud = Points<BufferGeometry, ShaderMaterial>;

/** Cells. Far beyond any grid, and finite for the shader's sake. */
const UNCUT = 1e9;

/** The flames, smoke and steam of one fire, in three draw calls. Its unit is a cell, and its axes are the grid's. */
export class FireSprites extends Group {
  readonly #uniforms = {
    viewportHeight: { value: 1 },
    cutMin: { value: new Vector3().setScalar(-UNCUT) },
    cutMax: { value: new Vector3().setScalar(UNCUT) },
  };
  readonly #particles = new WeakMap<FireChunk, FireParticles>();
  #chunks: readonly FireChunk[] = [];
  readonly smoke: Cloud = this.#addCloud('smoke');
  readonly steam: Cloud = this.#addCloud('steam');
  readonly flames: Cloud = this.#addCloud('flames');

  /** Chunks that it has seen before, as the same objects, are not read again. */
  setChunks(chunks: readonly FireChunk[]): void {
    if (chunks === this.#chunks) return;
    this.#chunks = chunks;
    for (const name of ['smoke', 'steam', 'flames'] as const) {
      const cloud = this[name];
      const cells = joinArrays(chunks.map((chunk) => this.#particlesOf(chunk)[name]));
      cloud.geometry.dispose();
      cloud.geometry = new BufferGeometry().setAttribute('cell', new BufferAttribute(cells, 4));
      cloud.geometry.setDrawRange(0, cells.length / 4);
      // The material, so that the cloud's own `visible` stays the user's.
      cloud.material.visible = cells.length > 0;
    }
  }

  /** Hides every sprite outside a box of cells. */
  setCut({ min, max }: VoxelBox): void {
    this.#uniforms.cutMin.value.copy(min);
    this.#uniforms.cutMax.value.copy(max).addScalar(1);
  }

  override dispose(): void {
    super.dispose();
    for (const { geometry, material } of [this.smoke, this.steam, this.flames]) {
      geometry.dispose();
      material.dispose();
    }
  }

  #addCloud(name: keyof FireParticles): Cloud {
    const uniforms = this.#uniforms;
    const blending = { transparent: true, depthWrite: false, visible: false };
    const material = new ShaderMaterial({ ...looks[name], ...blending, vertexShader, uniforms });
    const cloud = new Points(new BufferGeometry(), material);
    const viewport = new Vector4();
    cloud.frustumCulled = false;
    cloud.renderOrder = name === 'flames' ? 2 : 1;
    cloud.onBeforeRender = (renderer) => {
      uniforms.viewportHeight.value = renderer.getCurrentViewport(viewport).height;
    };
    this.add(cloud);
    return cloud;
  }

  #particlesOf(chunk: FireChunk): FireParticles {
    if (!this.#particles.has(chunk)) this.#particles.set(chunk, listFireParticles(chunk));
    return this.#particles.get(chunk)!;
  }
}
