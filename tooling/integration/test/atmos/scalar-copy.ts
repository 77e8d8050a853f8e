import type { AtmosSimulation } from '@orrery/api';
import { Int3 } from '@orrery/maths';
import { ScalarGas } from './scalar-gas.js';

/** A simulation's voxels from the origin up to `size`, as the scalar statement holds them. */
export function copyToScalar(simulation: AtmosSimulation, size: Int3): ScalarGas {
  const { chunkSize, isFlat, config } = simulation;
  const gases = [...config.gases];
  const scalar = new ScalarGas({
    size,
    flat: isFlat,
    gases,
    voxelVolume: config.voxelVolume,
    substeps: config.substeps,
  });
  const targets: Record<string, Float64Array | Int32Array | undefined> = {
    classification: scalar.classification,
    energy: scalar.energy,
    ...Object.fromEntries(scalar.flows.map((flow, axis) => [`flow${'XYZ'[axis]}`, flow])),
    ...Object.fromEntries(gases.map(({ name, id }) => [`amount/${name}`, scalar.amounts[id]])),
  };
  for (const { key, fields } of simulation.captureCheckpoint().blocks) {
    const [x, y, z] = key.split('/')[2]!.split(',').map(Number);
    const origin = Int3.mul(Int3.create(x, y, z), chunkSize);
    for (const [name, values] of Object.entries(fields)) {
      for (let index = 0; index < values.length; index++) {
        const at = Int3.add(origin, Int3.fromIndex(index, chunkSize));
        if (Int3.equals(Int3.floorMod(at, size), at))
          targets[name]![Int3.toIndex(at, size)] = Number(values[index]);
      }
    }
  }
  return scalar;
}
