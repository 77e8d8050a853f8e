import { type AtmosWorld, quantaPerMole } from '@orrery/api';
import { formatHash, Hasher } from '@orrery/maths';
import { type EngineReport, formatNumber, type ReportOptions } from '@orrery/toolkit';
import { drawMapText } from './map-text.js';
import { type PressureMap, readPressureMap, toFigure } from './pressure-map.js';

/** Quanta that have left the world, net of what has entered, and the part of them lost to space. */
function readLosses(world: AtmosWorld): { net: bigint; vented: bigint } {
  const { added, ...losses } = world.getLedger();
  const lost = Object.values(losses).reduce((sum, { amount }) => sum + amount, 0n);
  return { net: lost - added.amount, vented: losses.vented.amount + losses.cleanedUp.amount };
}

const toMoles = (quanta: bigint): number => Number(quanta) / quantaPerMole;

export function reportGas(world: AtmosWorld, { layer }: ReportOptions): EngineReport {
  const initial = world.getTotals().amount;
  const lossesAtStart = readLosses(world);
  // Pa. The scale only grows, so that a room that empties goes dark rather than staying bright.
  let scale = 101_325;

  function readMap(): PressureMap {
    const map = readPressureMap(world, layer, scale);
    scale = map.scale;
    return map;
  }

  function measure() {
    const { simulations } = world;
    const losses = readLosses(world);
    const digests = simulations.map((simulation) => simulation.computeDigest());
    const combined = digests.reduce((hasher, digest) => hasher.bigint(digest), new Hasher()).digest();
    const remaining = world.getTotals().amount;
    return {
      digest: formatHash(digests.length === 1 ? digests[0]! : combined),
      initialMoles: toMoles(initial),
      moles: toMoles(remaining),
      ventedMoles: toMoles(losses.vented - lossesAtStart.vented),
      awakeChunks: simulations.reduce((count, simulation) => count + simulation.awakeChunkCount, 0),
      chunks: simulations.reduce((count, simulation) => count + simulation.chunks.length, 0),
      workers: world.workerCount,
      // As text, because they can pass 2^53.
      quanta: {
        initial: `${initial}`,
        remaining: `${remaining}`,
        ledger: `${losses.net - lossesAtStart.net}`,
      },
    };
  }

  return {
    toJson: () => ({ atmos: measure() }),
    toRows() {
      const gas = measure();
      const isExact = BigInt(gas.quanta.remaining) + BigInt(gas.quanta.ledger) === initial;
      return [
        ['gas at start', `${formatNumber(gas.initialMoles, 1)} mol`],
        ['gas now', `${formatNumber(gas.moles, 1)} mol`],
        ['vented', `${formatNumber(gas.ventedMoles, 1)} mol`],
        ['ledger', isExact ? 'balances exactly' : 'does not balance: a raw write was not booked'],
        ['awake chunks', `${gas.awakeChunks} of ${gas.chunks}`],
        ['gas digest', gas.digest],
      ];
    },
    drawText: (terminal) => drawMapText(readMap(), terminal),
    toFigure: () => toFigure(readMap(), world.tickCount),
  };
}
