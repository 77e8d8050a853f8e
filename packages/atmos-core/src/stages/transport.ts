// Flow, diffusion and conduction, each in as many steps as the pace asks for. Links must take their turn in every
// step, or they would drain the voxels at their ends, so the grid's stage moves them too while both are enabled.
import type { GasWorld } from '../gas-world.js';
import { carryLinkFlow, requestLinkFlow } from '../links/flow.js';
import { conductThroughLinks, diffuseThroughLinks } from '../links/mixing.js';
import { holdOutside } from '../outside/outside-fields.js';
import { conductThroughSolids } from '../solids/solid-heat.js';
import { PHASE_CONDUCT, PHASE_DIFFUSE } from '../storage/records.js';
import { clearWind, flowOnGrid, mixOnGrid } from './phases.js';

// A step that changes nothing would be repeated exactly, so each loop ends at the first such.

export function moveGas(
  { store, awake: { list }, links }: GasWorld,
  onGrid: boolean,
  onLinks: boolean,
): void {
  if (list.length === 0) return;
  const { groups } = links.network;
  if (onGrid) clearWind(store, list);
  for (let step = 0, isChanging = true; isChanging && step < store.pace.substeps; step++) {
    holdOutside(store, list);
    const requests = onLinks ? groups.touching(list).map((group) => requestLinkFlow(group, store)) : [];
    isChanging = onGrid && flowOnGrid(store, list);
    for (const request of requests) if (carryLinkFlow(request, links, store)) isChanging = true;
  }
  for (let step = 0, isChanging = true; isChanging && step < store.pace.diffusionSteps; step++) {
    holdOutside(store, list);
    isChanging = onGrid && mixOnGrid(store, list, PHASE_DIFFUSE);
    if (onLinks && diffuseThroughLinks(groups.touching(list), store)) isChanging = true;
  }
}

export function conductHeat(
  { store, awake: { list }, links }: GasWorld,
  onGrid: boolean,
  onLinks: boolean,
): void {
  if (list.length === 0) return;
  const { groups } = links.network;
  for (let step = 0, isChanging = true; isChanging && step < store.pace.conductionSteps; step++) {
    holdOutside(store, list);
    isChanging = onGrid && mixOnGrid(store, list, PHASE_CONDUCT);
    if (onLinks && conductThroughLinks(groups.touching(list), store)) isChanging = true;
  }
  if (onGrid) conductThroughSolids(store, list);
}
