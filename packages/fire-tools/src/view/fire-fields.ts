import { type FireChunk, type FireParticles, listFireParticles } from '@orrery/sim-drawer';
import type { VoxelBox } from '@orrery/sim-drawer/core';
import { type Grid, type GridOverlay, joinArrays } from '@orrery/toolkit/view';
import type { ReadonlySignal } from '@preact/signals';
import { BufferAttribute, BufferGeometry, Group, type IUniform, Points, ShaderMaterial } from 'three';
import type { FireFrame } from '../frames.js';

// Each cell is one soft sprite, moved off its centre by a hash of its place so that the grid does not show.
const vertexShader = /* glsl */ `
attribute vec4 cell;
uniform float pixelsPerUnit;
uniform vec3 cutMin;
uniform vec3 cutMax;
varying float strength;
void main() {
  strength = cell.w;
  vec3 jitter = fract(sin(mat3(12.9, 78.2, 37.7, 39.3, 11.1, 83.1, 73.1, 52.2, 9.1) * cell.xyz) * 437.5) - 0.5;
  vec4 seen = modelViewMatrix * vec4(cell.xyz + 0.4 * jitter + vec3(0.0, 0.0, RISE), 1.0);
  // Towards the eye, or a flame would be hidden by the cell that it burns in.
  seen.xyz -= 0.9 * normalize(seen.xyz);
  bool isCut = any(lessThan(cell.xyz, cutMin)) || any(greaterThan(cell.xyz, cutMax));
  gl_Position = isCut ? vec4(2.0, 2.0, 2.0, 1.0) : projectionMatrix * seen;
  gl_PointSize = max(2.0, SIZE * (0.7 + 0.3 * strength + 0.3 * jitter.z) * pixelsPerUnit / -seen.z);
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

export interface FireLayers {
  readonly flames: boolean;
  readonly smoke: boolean;
  readonly ground: boolean;
}

/** The flames, smoke and steam of one fire, in three draw calls. */
export class FireFields implements GridOverlay<FireFrame> {
  readonly object: Group = new Group();
  readonly #clouds = new Map<keyof FireParticles, Points<BufferGeometry, ShaderMaterial>>();
  readonly #particles = new WeakMap<FireChunk, FireParticles>();
  readonly #cut = { cutMin: { value: [0, 0, 0] }, cutMax: { value: [0, 0, 0] } };
  readonly #layers: ReadonlySignal<FireLayers>;
  #chunks: readonly FireChunk[] = [];

  constructor(pixelsPerUnit: IUniform<number>, layers: ReadonlySignal<FireLayers>) {
    this.#layers = layers;
    for (const [name, look] of Object.entries(looks)) {
      const uniforms = { pixelsPerUnit, ...this.#cut };
      const material = new ShaderMaterial({
        ...look,
        vertexShader,
        uniforms,
        transparent: true,
        depthWrite: false,
      });
      const cloud = new Points(new BufferGeometry(), material);
      cloud.frustumCulled = false;
      cloud.renderOrder = name === 'flames' ? 2 : 1;
      this.#clouds.set(name as keyof FireParticles, cloud);
      this.object.add(cloud);
    }
  }

  update({ chunks }: Grid<FireFrame>, { min, max }: VoxelBox): void {
    const shown = this.#layers.value;
    this.#cut.cutMin.value = [min.x, min.y, min.z];
    this.#cut.cutMax.value = [max.x + 1, max.y + 1, max.z + 1];
    for (const [name, cloud] of this.#clouds) {
      if (chunks !== this.#chunks) {
        const cells = joinArrays(chunks.map((chunk) => this.#particlesOf(chunk)[name]));
        cloud.geometry.dispose();
        cloud.geometry = new BufferGeometry().setAttribute('cell', new BufferAttribute(cells, 4));
        cloud.geometry.setDrawRange(0, cells.length / 4);
      }
      cloud.visible = shown[name === 'flames' ? name : 'smoke'] && cloud.geometry.drawRange.count > 0;
    }
    this.#chunks = chunks;
  }

  dispose(): void {
    for (const { geometry, material } of this.#clouds.values()) {
      geometry.dispose();
      material.dispose();
    }
  }

  #particlesOf(chunk: FireChunk): FireParticles {
    if (!this.#particles.has(chunk)) this.#particles.set(chunk, listFireParticles(chunk));
    return this.#particles.get(chunk)!;
  }
}
