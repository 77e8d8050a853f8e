import type { XmlElement } from './xml.js';

// Turns Tiled's XML into the shape of its JSON, so that one reader checks both.

type Fields = Record<string, unknown>;

const numericAttributes = /* @__PURE__ */ new Set(
  'width height tilewidth tileheight firstgid id gid x y visible infinite'.split(' '),
);
const layerTypes: Readonly<Record<string, string>> = { layer: 'tilelayer', group: 'group' };

function childrenOf(parent: XmlElement | undefined, ...names: string[]): XmlElement[] {
  return (parent?.children ?? []).filter(({ name }) => names.includes(name));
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

/** Of a property, or of an item in a list. */
function valueIn(element: XmlElement): unknown {
  const { type = 'string', value = element.text } = element.attributes;
  if (type === 'list') return childrenOf(element, 'item').map((item) => ({ value: valueIn(item) }));
  if (type === 'class')
    return Object.fromEntries(propertiesOf(element).map(({ name, value }) => [name, value]));
  return /^(int|float|bool|object)$/.test(type) ? toScalar(value) : value;
}

function propertiesOf(owner: XmlElement): { name: string; value: unknown }[] {
  return childrenOf(childrenOf(owner, 'properties')[0], 'property').map((property) => ({
    name: property.attributes.name ?? '',
    value: valueIn(property),
  }));
}

const fieldsOf = (element: XmlElement): Fields => ({
  ...attributesOf(element),
  properties: propertiesOf(element),
});

function dataOf(data: XmlElement): Fields {
  const { encoding = 'xml', compression } = data.attributes;
  const contentsOf = (holder: XmlElement): unknown =>
    encoding === 'xml' ? holder.gids.map(toScalar) : holder.text.trim();
  const chunks = childrenOf(data, 'chunk').map((chunk) => ({
    ...attributesOf(chunk),
    data: contentsOf(chunk),
  }));
  return { encoding, compression, ...(chunks.length > 0 ? { chunks } : { data: contentsOf(data) }) };
}

function layersOf(parent: XmlElement): Fields[] {
  return childrenOf(parent, 'layer', 'group').map((layer) => {
    const [data] = childrenOf(layer, 'data');
    const contents = layer.name === 'group' ? { layers: layersOf(layer) } : data && dataOf(data);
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
  return { ...fieldsOf(root), type: root.name, tilesets, layers: layersOf(root) };
}
