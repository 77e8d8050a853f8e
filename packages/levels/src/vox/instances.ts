import { Int3 } from '@orrery/maths';
import { refuse, requireAtMost } from '../refuse.js';
import type { SceneNode } from './nodes.js';
import { compose, type Pose, positionOf, UNROTATED_CODE, unpackRotation } from './pose.js';
import type { VoxInstance, VoxModel } from './world.js';

const MAX_DEPTH = 256;
/** Groups can share a child, so a tiny file can double its instances at every level. */
const MAX_VISITS = 2 ** 19;

export interface SceneGraph {
  readonly models: readonly VoxModel[];
  readonly nodes: ReadonlyMap<number, SceneNode>;
  readonly layers: ReadonlyMap<number, { readonly name: string; readonly hidden: boolean }>;
}

type Inherited = Pick<VoxInstance, 'name' | 'groups' | 'layer' | 'isVisible'> & { readonly pose: Pose };

/** A model of a file that has no scene graph. */
export function placeAtOrigin(model: number): VoxInstance {
  const axes = unpackRotation(UNROTATED_CODE)!;
  return { model, name: '', groups: [], layer: '', isVisible: true, position: Int3.create(), axes };
}

/** Refuses a graph that is broken or too large, before anything is built from it. */
function requireValidGraph({ nodes, models }: SceneGraph): void {
  const path: number[] = [];
  let visits = 0;
  function visit(id: number): void {
    const { children, model } =
      nodes.get(id) ?? refuse(`the scene refers to node ${id}, which the file does not have`);
    if (model !== undefined && !models[model])
      refuse(`node ${id} shows model ${model}, which the file does not have`);
    if (path.includes(id)) refuse(`node ${id} of the scene contains itself`);
    requireAtMost(path.push(id), MAX_DEPTH, 'nodes inside one another');
    requireAtMost(++visits, MAX_VISITS, 'nodes, counting each use of a shared one');
    for (const child of children) visit(child);
    path.pop();
  }
  visit(0);
}

export function listInstances(graph: SceneGraph): VoxInstance[] {
  requireValidGraph(graph);
  const instances: VoxInstance[] = [];
  function visit(id: number, parent: Inherited): void {
    const node = graph.nodes.get(id)!;
    const layer = graph.layers.get(node.layer ?? -1);
    // A transform carries the name of the group or shape under it.
    const isGroup = !node.pose && node.model === undefined;
    const name = node.name || parent.name;
    const here: Inherited = {
      name: isGroup ? '' : name,
      groups: isGroup && name ? [...parent.groups, name] : parent.groups,
      layer: layer?.name ?? parent.layer,
      isVisible: parent.isVisible && !node.hidden && !layer?.hidden,
      pose: node.pose ? compose(parent.pose, node.pose) : parent.pose,
    };
    for (const child of node.children) visit(child, here);
    if (node.model === undefined) return;
    const { pose, ...labels } = here;
    const position = positionOf(pose, graph.models[node.model]!.size);
    instances.push({ model: node.model, ...labels, position, axes: pose.axes });
  }
  const { axes, position } = placeAtOrigin(0);
  visit(0, { name: '', groups: [], layer: '', isVisible: true, pose: { axes, translation: position } });
  return instances;
}
