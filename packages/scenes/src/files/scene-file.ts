import { isOrreryError } from '@orrery/runtime';
import { isRecord, OrreryError } from '@orrery/runtime/engine';
import * as z from 'zod/mini';
import { choose, labelled, parse, refuse, relabel } from '../operations/operation.js';
import type { Scene, SceneOptions } from '../scene.js';
import type { Assembly, MemberPlan, Surroundings } from './members/kind.js';
import { createMemberKinds } from './members/kinds.js';
import { FORMAT_VERSION, type Outline, outlineOf } from './schema.js';
import { createSchedule, readSchedule, readSetup, runSetup } from './steps.js';

const CODE = 'invalid-scene';

/** Kinds start a message with `.field` when they can name one. */
function inMember<T>(label: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const told = relabel(label, error);
    if (isOrreryError(told)) told.message = told.message.replace(`${label}: .`, () => `${label}.`);
    throw told;
  }
}

function readOutline(document: unknown): Outline {
  if (!isRecord(document)) refuse('a scene file is a JSON object with "members"');
  if (typeof document.version === 'number' && document.version > FORMAT_VERSION) {
    const problem = `it is version ${document.version} of the format, and this release reads up to ${FORMAT_VERSION}. Update Orrery.`;
    throw new OrreryError('newer-format', 'operation', problem);
  }
  const entry = z.looseObject({});
  return parse(outlineOf(entry, entry, entry), document);
}

function planMembers(file: string, { members }: Outline, surroundings: Surroundings): MemberPlan[] {
  const kinds = createMemberKinds();
  return members.map(({ kind: name, ...rest }, index) => {
    const path = `members[${index}]`;
    const kind = labelled(file, () => choose(kinds, name, `${path}.kind`), CODE);
    const spec = labelled(
      file,
      () => parse((kind.passesOn ? z.looseObject : z.strictObject)(kind.input()), rest, path),
      CODE,
    );
    const { options, build } = inMember(`${file}: ${path}`, () => kind.plan(spec as never, surroundings));
    return {
      options,
      build(given, assembly) {
        const own = Object.entries(given).filter(([key]) => ['seed', ...options].includes(key));
        inMember(`${file}: ${path}`, () => build(Object.fromEntries(own) as SceneOptions, assembly));
      },
    };
  });
}

/** The scene that a parsed scene file describes. */
export function planScene(file: string, document: unknown, surroundings: Surroundings): Scene {
  const outline = labelled(file, () => readOutline(document), CODE);
  const { name = surroundings.sceneName, description = 'A scene file.', ticks = 600, seed } = outline;
  const plans = planMembers(file, outline, surroundings);
  const setup = labelled(file, () => readSetup(file, outline.setup ?? []), CODE);
  const schedule = labelled(file, () => readSchedule(file, outline.schedule ?? []), CODE);
  return {
    name,
    description,
    ticks,
    seed,
    options: [...new Set(plans.flatMap(({ options }) => options))],
    createMembers(options) {
      const assembly: Assembly = { members: [], labels: {} };
      try {
        for (const plan of plans) plan.build(options, assembly);
        runSetup(setup, assembly);
      } catch (error) {
        for (const member of assembly.members)
          if ('simulation' in member) (member.simulation as Partial<Disposable>)[Symbol.dispose]?.();
        throw error;
      }
      const hasSchedule = schedule.length > 0 || Object.keys(assembly.labels).length > 0;
      return [...(hasSchedule ? [createSchedule(schedule, assembly)] : []), ...assembly.members];
    },
  };
}
