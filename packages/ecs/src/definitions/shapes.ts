import {
  compareText,
  invalidArgument,
  isRecord,
  type OrreryError,
  show,
  showChoices,
} from '@orrery/runtime/engine';
import { createLeaf, type Leaf, type LeafType, scalarTypes } from '../values/leaf.js';
import type { FieldSpec } from './define.js';
import type { Shape } from './schema.js';

const MAX_STRUCT_DEPTH = 16;

// A literal `{ x, y, z }` of strings would make V8 box the numbers of every vector in the process.
const struct = (axes: string, type: string): object =>
  Object.fromEntries([...axes].map((axis) => [axis, type]));

const vectorTypes: Readonly<Record<string, object>> = {
  vec2: /* @__PURE__ */ struct('xy', 'f64'),
  vec3: /* @__PURE__ */ struct('xyz', 'f64'),
  quat: /* @__PURE__ */ struct('xyzw', 'f64'),
  int3: /* @__PURE__ */ struct('xyz', 'i32'),
};

export function badDefinition(problem: string): OrreryError {
  return invalidArgument('defineRegistry', problem);
}

/** The names in an object of definitions, sorted. They become parts of the keys in a save. */
export function sortedNames(owner: string, definitions: unknown): string[] {
  if (!isRecord(definitions)) throw badDefinition(`${owner} must be an object, but is ${show(definitions)}.`);
  const names = Object.keys(definitions);
  for (const name of names) {
    if (!/^[^.:#]+$/.test(name) || name === '__proto__') {
      throw badDefinition(`${show(name)} in ${owner} is not a name. Use some text without ".", ":" or "#".`);
    }
  }
  return names.sort(compareText);
}

/** Lays out one field, and adds its leaves to the component's. */
export function shapeOfField(spec: FieldSpec, name: string, key: string, leaves: Leaf[]): Shape {
  function leafShape(type: LeafType, path: string): Shape {
    const leaf = createLeaf(type, name + path, key + path, leaves.length, spec.codec);
    leaves.push(leaf);
    return { name: leaf.name, leaf, keys: [], members: [], axisCount: 0 };
  }

  function shapeOf(type: unknown, path: string, depth: number): Shape {
    if (scalarTypes.includes(type as LeafType)) return leafShape(type as LeafType, path);
    const struct = typeof type === 'string' && Object.hasOwn(vectorTypes, type) ? vectorTypes[type] : type;
    if (!isRecord(struct) || sortedNames(name + path, struct).length === 0) {
      const choices = showChoices([...scalarTypes, ...Object.keys(vectorTypes)]);
      throw badDefinition(
        `the type of ${name + path} is ${show(type)}. Use ${choices} or an object of those.`,
      );
    }
    if (depth === MAX_STRUCT_DEPTH)
      throw badDefinition(`${name} nests more than ${MAX_STRUCT_DEPTH} structs.`);
    const keys = Object.keys(struct);
    const members = keys.map((member) => shapeOf(struct[member], `${path}.${member}`, depth + 1));
    if (type === 'quat') members[3]!.leaf!.initial = 1;
    const isVector = ['x.y', 'x.y.z'].includes(keys.join('.')) && members.every((member) => member.leaf);
    return { name: name + path, leaf: undefined, keys, members, axisCount: isVector ? keys.length : 0 };
  }

  return spec.kind === 'ref' || spec.kind === 'transient'
    ? leafShape(spec.kind, '')
    : shapeOf(spec.type, '', 0);
}
