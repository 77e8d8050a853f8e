import { SandWorld, type SandWorldOptions, standardMaterials } from '@orrery/sand';
import { decodeSave, encodeSave, restoreSave } from '@orrery/serialization';
import { describe, expect, it } from 'vitest';

const bounds = { x: 0, y: 0, width: 256, height: 256 };

describe('a save', () => {
  it('is compressed, embeds stored chunks, and carries on the same', () => {
    const world = new SandWorld({ bounds });
    for (const [i, material] of ['water', 'sand', 'oil', 'stone'].entries()) {
      world.fillRect({ x: 0, y: 40 + 54 * i, width: 256, height: 54, material });
    }
    for (let tick = 0; tick < 10; tick++) world.tick();
    world.unloadChunks();
    expect(world.stats).toMatchObject({ loadedChunks: 0, storedChunks: 16 });
    const bytes = encodeSave(world.captureCheckpoint());
    expect(bytes.length).toBeLessThan((4 * 256 * 256) / 4);

    const copy = new SandWorld();
    restoreSave(copy, decodeSave(bytes));
    for (let tick = 0; tick < 20; tick++) for (const each of [world, copy]) each.tick();
    expect(copy.computeStateHash()).toBe(world.computeStateHash());
  });

  it("is fitted to a patch's materials by name", () => {
    const world = new SandWorld({ bounds, seed: 7 });
    for (const [i, material] of ['stone', 'wood', 'ice'].entries()) {
      world.fillRect({ x: 10 * i, y: 100, width: 5, height: 5, material });
    }
    world.addParticle({ x: 100, y: 0, material: 'ice' });
    world.tick();
    const save = decodeSave(encodeSave(world.captureCheckpoint()));
    const materials: SandWorldOptions['materials'] = [
      { name: 'timber', kind: 'solid', palette: ['#885522'] },
      { ...standardMaterials.find(({ name }) => name === 'sand')!, name: 'stone' },
    ];
    const patched = new SandWorld({ materials });
    expect(() => restoreSave(patched, save)).toThrow('cells of "wood"');
    restoreSave(patched, save, { rename: { wood: 'timber', ice: null } });
    for (let tick = 0; tick < 100; tick++) patched.tick();
    expect([patched.seed, patched.stats.particles]).toEqual([7, 0]);
    expect(patched.countMaterials(bounds)).toEqual({ empty: 65536 - 50, boundary: 0, timber: 25, stone: 25 });
    expect(patched.materialAt(2, 255).name).toBe('stone');
  });
});
