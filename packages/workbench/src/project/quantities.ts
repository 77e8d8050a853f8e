import { isOrreryError } from '@orrery/runtime';
import type { EngineKind, Probe, Shape, World } from '@orrery/toolkit';
import type { Tools } from '@orrery/toolkit/host';
import { member, name, voxel } from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { choicesOf, findProvider, inputOf, withPlugins } from './providers.js';

const quantitiesOf = ({ probes }: EngineKind): string[] => Object.keys(probes?.quantities ?? {});

export const probeShape = (tools: Tools): Shape<Probe> =>
  withPlugins(
    {
      name: name(),
      quantity: choicesOf(tools, quantitiesOf),
      member: member(),
      position: z.optional(voxel()),
    },
    inputOf(tools, 'probes'),
  );

/** A probe, tied to the engine that it reads. */
export interface PinnedProbe {
  readonly probe: Probe;
  readonly unit: string;
  /** Undefined while what it watches does not exist. */
  read(): number | undefined;
}

function meterOf(project: World, tools: Tools, { quantity, member }: Probe) {
  const { name, simulation: engine, kind } = findProvider(project, tools, quantitiesOf, quantity, member);
  return { name, engine, meter: kind.probes!.quantities[quantity]! };
}

/** Checks that a probe reads something now, and ties it to what is selected now. */
export function pinProbe(project: World, tools: Tools, given: Probe): PinnedProbe {
  const { name, engine, meter } = meterOf(project, tools, given);
  meter.read(engine, given, project);
  return tieProbe(project, tools, { ...(meter.pin?.(given, project) ?? given), member: name });
}

/** For a probe that has been pinned before, whose subject need not exist now. */
export function tieProbe(project: World, tools: Tools, probe: Probe): PinnedProbe {
  const { engine, meter } = meterOf(project, tools, probe);
  function read(): number | undefined {
    try {
      return meter.read(engine, probe, project);
    } catch (error) {
      if (isOrreryError(error)) return undefined;
      throw error;
    }
  }
  return { probe, unit: meter.unit, read };
}
