import { isRecord, requireSchema, restating } from '@orrery/runtime/engine';
import * as z from 'zod/mini';
import { choose, refuse, schemaOf } from '../operations/operation.js';
import type { Assembly, MemberPlan, Surroundings } from '../plugins/member-kind.js';
import type { Tools } from '../plugins/plugin.js';
import { pickOptions } from '../scenes/options.js';
import type { Scene } from '../scenes/scene.js';
import { FORMAT_VERSION, type Outline, outlineOf } from './schema.js';
import { createSchedule, readSchedule, readSetup, runSetup } from './steps.js';

const CODE = 'invalid-scene';

function readOutline(document: unknown): Outline {
  if (!isRecord(document)) refuse('a scene file is a JSON object with "members"');
  if (typeof document.version === 'number' && document.version > FORMAT_VERSION)
    refuse(
      `it is version ${document.version} of the format, and this release reads up to ${FORMAT_VERSION}. Update Orrery`,
    );
  const entry = z.looseObject({});
  return requireSchema('readScene', '', document, outlineOf(entry, entry, entry));
}

function planMembers(
  { memberKinds }: Tools,
  file: string,
  { members }: Outline,
  surroundings: Surroundings,
): MemberPlan[] {
  return members.map(({ kind: name, ...rest }, index) => {
    const place = { file, within: `members[${index}]` };
    const kind = restating({ ...place, code: CODE }, () => choose(memberKinds, name, 'kind'));
    const spec = restating(place, () => requireSchema('readScene', '', rest, schemaOf(kind), CODE));
    const plan = restating(place, () => kind.plan(spec, surroundings));
    return {
      ...plan,
      build: (given, assembly) =>
        restating(place, () => plan.build(pickOptions(given, ['seed', ...plan.options]), assembly)),
    };
  });
}

/** The scene that a parsed scene file describes. */
export function planScene(tools: Tools, file: string, document: unknown, surroundings: Surroundings): Scene {
  const outline = restating({ file, code: CODE }, () => readOutline(document));
  const { name = surroundings.sceneName, description = 'A scene file.', ticks = 600, seed } = outline;
  const plans = planMembers(tools, file, outline, surroundings);
  const setup = restating({ file, code: CODE }, () => readSetup(tools, file, outline.setup ?? []));
  const schedule = restating({ file, code: CODE }, () => readSchedule(tools, file, outline.schedule ?? []));
  return {
    name,
    description,
    ticks,
    seed,
    // It rises whenever that of a member does.
    version: plans.reduce((sum, { version = 1 }) => sum + version - 1, 1),
    rename: Object.assign({}, ...plans.map(({ rename }) => rename)),
    options: [...new Set(plans.flatMap(({ options }) => options))],
    createMembers(options) {
      const assembly: Assembly = { members: [], labels: {} };
      try {
        for (const plan of plans) plan.build(options, assembly);
        runSetup(setup, assembly, surroundings.isForSave);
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
