import type { AtmosWorld } from '@orrery/api';
import { formatHash } from '@orrery/maths';
import { measureGas } from '@orrery/sim-drawer';

export function observeGas(world: AtmosWorld, flag: (anomaly: string) => void): object {
  const { amount, moles, joules } = world.getTotals();
  const ledger = world.getLedger();
  const { added, ...losses } = ledger;
  if (Object.values(losses).reduce((sum, account) => sum + account.amount, amount) !== added.amount)
    flag('the ledger does not balance, so a raw write was not booked');
  const simulations = world.simulations.map((simulation) => {
    const chunks = simulation.chunks.map((chunk) => simulation.getChunkSnapshot(chunk));
    return {
      id: simulation.id,
      digest: formatHash(simulation.computeDigest()),
      moles: simulation.getTotals().moles,
      chunkCount: chunks.length,
      awakeChunkCount: simulation.awakeChunkCount,
      pressure: measureGas(chunks, 'pressure'),
      temperature: measureGas(chunks, 'temperature'),
      windSpeed: measureGas(chunks, 'wind'),
    };
  });
  const accounts = Object.entries(ledger).map(([name, account]) => [name, account.moles]);
  return { moles, joules, ledger: Object.fromEntries(accounts), simulations };
}
