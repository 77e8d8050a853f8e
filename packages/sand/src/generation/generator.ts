import { OrreryError, requireArray, show } from '@orrery/runtime/engine';
import type { Config } from '../config.js';
import { invalidConfig } from '../materials/material.js';
import type { Machine } from '../stepping/machine.js';
import { Canvas } from './canvas.js';
import { definePass, type SandPass } from './passes.js';

export function checkPasses(operation: string, passes: readonly SandPass[]): SandPass[] {
  const checked = requireArray(operation, 'passes', passes, 0, 256).map(definePass);
  const twice = checked.find(({ key }, index) => checked.findIndex((pass) => pass.key === key) < index);
  if (twice) throw invalidConfig(operation, `two passes have the key ${show(twice.key)}. Rename one.`);
  return checked;
}

/** Makes a chunk from nothing but the configuration and the chunk's place. */
export class Generator {
  readonly passes: readonly SandPass[];
  readonly isBlank: boolean;
  readonly #machine: Machine;
  #isRunning = false;

  constructor(machine: Machine, passes: readonly SandPass[]) {
    this.#machine = machine;
    this.passes = passes;
    this.isBlank = passes.length === 0;
  }

  /** What a pass learnt from the world would depend on when its chunk was made. */
  requireIdle(operation: string): void {
    if (!this.#isRunning) return;
    throw new OrreryError('busy', operation, 'a generation pass cannot use the world. Use its canvas.');
  }

  generate(config: Config, x: number, y: number): ReturnType<Canvas['finish']> {
    const canvas = new Canvas(this.#machine, config, x, y);
    this.#isRunning = true;
    try {
      for (const pass of this.passes) pass.generate(canvas);
    } finally {
      this.#isRunning = false;
    }
    return canvas.finish();
  }
}
