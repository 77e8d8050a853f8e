import { XmlElement } from '@rgrove/parse-xml';
import { requireAtMost } from '../refuse.js';

// Turns Tiled's XML into the shape of its JSON, so that one reader checks both.

export const MAX_DEPTH = 64;

type Fields = Record<string, unknown>;

const numericAttributes = /* @__PURE__ */ new Set(
  'width height tilewidth tileheight firstgid id gid x y visible infinite'.split(' '),
);
const layerTypes: Readonly<Record<string, string>> = { layer: 'tilelayer', group: 'group' };

function childrenOf(parent: XmlElement | undefined, ...names: string[]): XmlElement[] {
  return (parent?.children ?? []).filter(
    (child): child is XmlElement => child instanceof XmlElement && names.includes(child.name),
  );
}

/** Other text stays as it is, for the reader to name in its message. */
function toScalar(text: string): unknown {
  if (text === 'true' || text === 'false') return text === 'true';
  return text.trim() !== '' && Number.isFinite(Number(text)) ? Number(text) : text;
}

function attributesOf({ attributes }: XmlElement): Fields {
  return Object.fromEntries(
    Object.entries(attributes).map(([name, text]) => [
      name,
      numericAttributes.has(name) ? toScalar(text) : text,
    ]),
  );
}

function propertiesOf(owner: XmlElement, depth: number = 0): { name: string; value: unknown }[] {
  requireAtMost(depth, MAX_DEPTH, 'classes inside one another');
  return childrenOf(childrenOf(owner, 'properties')[0], 'property').map((property) => {
    const { name = '', type = 'string', value = property.text } = property.attributes;
    if (type !== 'class')
      return { name, value: /^(int|float|bool|object)$/.test(type) ? toScalar(value) : value };
    const members = propertiesOf(property, depth + 1).map((member) => [member.name, member.value]);
    return { name, value: Object.fromEntries(members) };
  });
}

const fieldsOf = (element: XmlElement): Fields => ({
  ...attributesOf(element),
  properties: propertiesOf(element),
});

function dataOf(data: XmlElement): Fields {
  const { encoding = 'xml', compression } = data.attributes;
  const contentsOf = (holder: XmlElement): unknown =>
    encoding === 'xml'
      ? childrenOf(holder, 'tile').map(({ attributes }) => toScalar(attributes.gid ?? '0'))
      : holder.text.trim();
  const chunks = childrenOf(data, 'chunk').map((chunk) => ({
    ...attributesOf(chunk),
    data: contentsOf(chunk),
  }));
  return { encoding, compression, ...(chunks.length > 0 ? { chunks } : { data: contentsOf(data) }) };
}

function layersOf(parent: XmlElement, depth: number): Fields[] {
  requireAtMost(depth, MAX_DEPTH, 'groups inside one another');
  return childrenOf(parent, 'layer', 'group').map((layer) => {
    const [data] = childrenOf(layer, 'data');
    const contents = layer.name === 'group' ? { layers: layersOf(layer, depth + 1) } : data && dataOf(data);
    return { ...fieldsOf(layer), type: layerTypes[layer.name], ...contents };
  });
}

const tilesetOf = (tileset: XmlElement): Fields => ({
  ...fieldsOf(tileset),
  tiles: childrenOf(tileset, 'tile').map(fieldsOf),
});

export function fromXml(root: XmlElement): Record<string, unknown> {
  if (root.name !== 'map') return { ...tilesetOf(root), type: root.name };
  const tilesets = childrenOf(root, 'tileset').map(tilesetOf);
  return { ...fieldsOf(root), type: root.name, tilesets, layers: layersOf(root, 0) };
}
