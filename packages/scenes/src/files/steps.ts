import { defineSystem, isOrreryError, type Member, type SystemDefinition } from '@orrery/runtime';
import * as z from 'zod/mini';
import { createEdits } from '../operations/edits.js';
import { type AnyOperation, choose, labelled, parse, refuse, schemaOf } from '../operations/operation.js';
import { addLabel, findNamed, type World } from '../operations/world.js';
import type { Assembly } from './members/kind.js';
import { labelShape, type Timing, timingShape } from './schema.js';

type Entries = readonly Readonly<Record<string, unknown>>[];

/** A checked operation of a scene file. What it throws names its place there. */
export type Step = (world: World) => void;

export interface TimedStep extends Timing {
  readonly run: Step;
}

function createReader(file: string): (entry: Entries[number], path: string) => Step {
  const edits: Readonly<Record<string, AnyOperation<World>>> = createEdits();
  const labelSchema = z.object(labelShape());
  return ({ op, label: given, ...rest }, path) => {
    const operation = choose(edits, op, `${path}.op`);
    const { label } = parse(labelSchema, { label: given }, path);
    const args = parse(schemaOf(operation), rest, path);
    return (world) =>
      labelled(`${file}: ${path} (${op})`, () => addLabel(world, label, operation.run(args as never, world)));
  };
}

export function readSetup(file: string, entries: Entries): Step[] {
  const read = createReader(file);
  return entries.map((entry, index) => read(entry, `setup[${index}]`));
}

export function readSchedule(file: string, entries: Entries): TimedStep[] {
  const read = createReader(file);
  const timingSchema = z.object(timingShape());
  return entries.map(({ tick, every, until, optional, ...entry }, index) => {
    const path = `schedule[${index}]`;
    const timing = parse(timingSchema, { tick, every, until, optional }, path);
    if (timing.until !== undefined && (timing.every === undefined || timing.until < timing.tick))
      refuse(`${path}.until needs "every", and must not lie before "tick"`);
    return { ...timing, run: read(entry, path) };
  });
}

const enginesIn = ({ members }: Assembly): Member[] => members.filter((member) => 'simulation' in member);

/** There is no stack yet, so a command goes straight to its engine. */
export function runSetup(steps: readonly Step[], assembly: Assembly): void {
  const world: World = {
    engines: enginesIn(assembly),
    labels: assembly.labels,
    apply({ member, ...command }) {
      if (member === undefined) refuse("give a member, or schedule a game's own command for tick 0");
      findNamed(world, member).simulation.apply(command);
    },
  };
  for (const step of steps) step(world);
}

function runScheduled({ run, optional }: TimedStep, world: World, tickCount: number): void {
  try {
    run(world);
  } catch (error) {
    if (!isOrreryError(error)) throw error;
    if (optional) return;
    error.message += ` This was at tick ${tickCount}. With "optional": true, a refused edit is skipped.`;
    throw error;
  }
}

/** A system, so that the schedule rewinds with the world and no replay applies it twice. */
export function createSchedule(steps: readonly TimedStep[], assembly: Assembly): SystemDefinition {
  const engines = enginesIn(assembly);
  const isDue = ({ tick, every, until = Infinity }: Timing, now: number): boolean =>
    every === undefined ? now === tick : now >= tick && now <= until && (now - tick) % every === 0;
  return defineSystem({
    key: 'schedule',
    version: 1,
    state: { labels: assembly.labels },
    tick({ labels }, { tickCount, apply }) {
      for (const step of steps)
        if (isDue(step, tickCount)) runScheduled(step, { engines, labels, apply }, tickCount);
    },
  });
}
