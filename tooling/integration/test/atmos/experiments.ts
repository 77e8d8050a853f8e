// Small scenes whose outcome theory predicts. Lengths are in metres, and `scale` is the voxels to a metre.
import { AtmosWorld, airMoles, methaneCombustion, realGases } from '@orrery/api';

export const at = (x, y = 0, z = 0) => ({ x, y, z });

/** A sealed box of air that is one chunk. It is flat unless it has a height. */
export function createRoom([x, y, z], { tickRate, scale = 1, world, ...config } = {}) {
  const owner =
    world ?? new AtmosWorld({ tickRate, config: { gases: realGases, voxelVolume: scale ** -3, ...config } });
  const room = owner.createSimulation({ flat: !z, chunkSize: at(x * scale, y * scale, z ? z * scale : 1) });
  room.createChunk(at(0));
  const edit = (from, to, contents) => {
    const [min, max] = [at(...from.map((v) => v * scale)), at(...to.map((v) => v * scale - 1))];
    room.editBox({ min, max, ...contents });
  };
  edit([0, 0, 0], [x, y, z ?? 1], { air: true });
  return { room, edit };
}

export function run({ world }, seconds, each = () => {}) {
  for (let tick = 0; tick < Math.round(seconds * world.info.tickRate); tick++) {
    each();
    world.tick();
  }
}

export function secondsUntil({ world }, isOver) {
  const start = world.tickCount;
  while (!isOver() && world.tickCount < 20_000) world.tick();
  return (world.tickCount - start) / world.info.tickRate;
}

/** 250 m³ vent through 1 m², to a tenth of the pressure. */
export function vent(options) {
  const { room, edit } = createRoom([12, 5, 5], options);
  edit([10, 0, 0], [11, 5, 5], { classification: 'solid', clearGas: true });
  edit([10, 2, 2], [11, 3, 3], { classification: 'open' });
  edit([11, 0, 0], [12, 5, 5], { classification: 'void' });
  const seconds = secondsUntil(room, () => room.sample(at(0)).pressure < 10_132);
  return { seconds, kelvins: room.sample(at(0)).temperature };
}

/** Seconds until the closed end of a corridor has a tenth of its pressure. */
export function ventCorridor(length) {
  const { room, edit } = createRoom([length + 1, 1]);
  edit([length, 0], [length + 1, 1], { classification: 'void' });
  return secondsUntil(room, () => room.sample(at(0)).pressure < 10_132);
}

/** Seconds in which a full room gives 35% of its air to an empty one, through an opening one metre wide. */
export function fillThrough(opening, options = {}) {
  const scale = options.scale ?? 1;
  const { room, edit } = createRoom([21, 10], options);
  edit([10, 0], [11, 10], { classification: 'solid', clearGas: true });
  edit([11, 0], [21, 10], { clearGas: true });
  const rows = Array.from({ length: scale }, (_, row) => 5 * scale + row);
  if (opening === 'door') edit([10, 5], [11, 6], { classification: 'open' });
  else
    room.world.createDock(rows.map((y) => [10 * scale - 1, 11 * scale].map((x) => room.getCell(at(x, y)))));
  const all = room.getTotals().moles;
  const shares = [];
  const seconds = secondsUntil(room, () => {
    const beyond = room
      .getChunkSnapshot(room.chunks[0])
      .totalMoles.filter((_, index) => index % (21 * scale) >= 11 * scale);
    shares.unshift(beyond.reduce((sum, moles) => sum + moles) / all);
    return shares[0] > 0.35;
  });
  // It passed the mark during the last tick.
  return seconds - (shares[0] - 0.35) / (shares[0] - shares[1]) / room.world.info.tickRate;
}

/** Seconds in which a difference between the ends of a 10 m corridor falls by the factor e. */
export function relax(quantity, options = {}) {
  const { room, edit } = createRoom([10, 1], options);
  const far = at(10 * (options.scale ?? 1) - 1);
  const isHeat = quantity === 'heat';
  edit([0, 0], [5, 1], isHeat ? { air: { temperature: 320 } } : { gases: { argon: 0.01 } });
  const read = (place) => (isHeat ? room.sample(place).temperature : room.sampleMoles(place, 'argon'));
  run(room, 3);
  const first = read(at(0)) - read(far);
  run(room, 4);
  return 4 / Math.log(first / (read(at(0)) - read(far)));
}

/** Litres a second through a barrier with a gap of 1 cm², with the pressure 1% lower beyond it. */
export function leak() {
  const { room, edit } = createRoom([2, 1], {
    speedOfSound: 290,
    gases: realGases.map((gas) => ({ ...gas, diffusion: 0 })),
  });
  edit([1, 0], [2, 1], { air: { pressure: 0.99 * 101_325 } });
  room.setBarrier(at(0), '+x', { open: 1e-4 });
  const before = room.sample(at(0)).totalMoles;
  room.tick();
  return 20_000 * (1 - room.sample(at(0)).totalMoles / before);
}

/** The parts per million that 0.1 mol in a corner of a 20 m hall leaves in that corner and in the opposite one. */
export function spreadTrace() {
  const { room } = createRoom([20, 20]);
  room.addGas(at(0), { gas: 'argon', moles: 0.1 });
  secondsUntil(room, () => room.awakeChunkCount === 0);
  return [at(0), at(19, 19)].map(
    (place) => (1e6 * room.sampleMoles(place, 'argon')) / room.sample(place).totalMoles,
  );
}

/** The wind 2 m before a voxel that loses 100 mol a second, and the speed at which that much gas must come. */
export function siphon() {
  const { room } = createRoom([41, 41]);
  run(room, 5, () => room.getMixture(at(20, 20)).remove({ moles: 5 }));
  const { wind, totalMoles } = room.sample(at(18, 20));
  return [wind.x, 100 / totalMoles / (4 * Math.PI)];
}

/** Ten atmospheres in one voxel: the peak 17 m away on the diagonal over that on the axis, and the checkerboard left. */
export function blast() {
  // One substep a tick, so that no peak falls between two readings.
  const { room, edit } = createRoom([61, 61], { tickRate: 100 });
  edit([30, 30], [31, 31], { air: { pressure: 1e6 } });
  const excess = (x, y) => room.sample(at(x, y)).pressure - 101_325;
  let [axis, diagonal] = [0, 0];
  run(room, 0.6, () => {
    [axis, diagonal] = [Math.max(axis, excess(47, 30)), Math.max(diagonal, excess(42, 42))];
  });
  let checkerboard = 0;
  for (let i = 0; i < 21 * 21; i++) {
    const [x, y] = [20 + (i % 21), 20 + Math.floor(i / 21)];
    const alternating = excess(x, y) - excess(x + 1, y) - excess(x, y + 1) + excess(x + 1, y + 1);
    checkerboard = Math.max(checkerboard, Math.abs(alternating) / 4);
  }
  return { roundness: diagonal / axis, checkerboard: checkerboard / axis };
}

/** Lights a share of methane in air at the middle of a room, and gives the share that burns and the temperature. */
export function burn(
  share,
  { size = [9, 9], light = (room, middle) => room.ignite(middle), ...options } = {},
) {
  const { room, edit } = createRoom(size, { reactions: [methaneCombustion], ...options });
  const { oxygen, nitrogen } = airMoles({ volume: room.config.voxelVolume });
  const gases = {
    oxygen: oxygen * (1 - share),
    nitrogen: nitrogen * (1 - share),
    methane: (oxygen + nitrogen) * share,
  };
  edit([0, 0, 0], [99, 99, 99], { clearGas: true, gases });
  const before = room.getTotals().amounts.methane;
  const { x, y, z } = room.chunkSize;
  light(room, at(x >> 1, y >> 1, z >> 1));
  run(room, 4);
  return {
    burnt: 1 - Number(room.getTotals().amounts.methane) / Number(before),
    kelvins: room.sample(at(0)).temperature,
  };
}
