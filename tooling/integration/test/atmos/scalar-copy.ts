import type { AtmosSimulation } from '@orrery/api';
import { Int3, pow } from '@orrery/maths';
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
    voxelSize: pow(config.voxelVolume, 1 / 3),
    tickRate: simulation.world.info.tickRate,
    speedOfSound: config.speedOfSound,
    substeps: config.substeps,
    expansionWork: config.expansionWork,
    gravity: config.gravity,
    neutralAir: config.neutralAir,
  });
  const targets: Record<string, Float64Array | Float32Array | Int32Array | undefined> = {
    classification: scalar.classification,
    energy: scalar.energy,
    divergence: scalar.divergence,
    ...Object.fromEntries(scalar.axes.map(({ velocity, index }) => [`velocity${'XYZ'[index]}`, velocity])),
    ...Object.fromEntries(scalar.axes.map(({ wind, index }) => [`wind${'XYZ'[index]}`, wind])),
    ...Object.fromEntries(gases.map(({ name, id }) => [`amount/${name}`, scalar.amounts[id]])),
  };
  for (const { key, fields } of simulation.captureCheckpoint().blocks) {
    const [x, y, z] = key.split('/')[2]!.split(',').map(Number);
    const origin = Int3.mul(Int3.create(x, y, z), chunkSize);
    for (const [name, values] of Object.entries(fields)) {
      for (let index = 0; name !== 'barriers' && index < values.length; index++) {
        const at = Int3.add(origin, Int3.fromIndex(index, chunkSize));
        if (Int3.equals(Int3.floorMod(at, size), at))
          targets[name]![Int3.toIndex(at, size)] = Number(values[index]);
      }
    }
  }
  for (const { position, face, open, conductance } of simulation.getBarriers()) {
    const axis = scalar.axes['xyz'.indexOf(face[1]!)]!;
    axis.open[Int3.toIndex(position, size)] = open;
    axis.conductance[Int3.toIndex(position, size)] = conductance;
  }
  return scalar;
}
