import type { XmlElement } from './xml.js';

// Turns Tiled's XML into the shape of its JSON, so that one reader checks both.

type Fields = Record<string, unknown>;

const numericAttributes = /* @__PURE__ */ new Set(
  'width height tilewidth tileheight firstgid id gid x y visible infinite rotation offsetx offsety'.split(
    ' ',
  ),
);
const layerTypes: Readonly<Record<string, string>> = {
  layer: 'tilelayer',
  group: 'group',
  objectgroup: 'objectgroup',
};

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

function objectOf(object: XmlElement): Fields {
  const forms = childrenOf(object, 'polygon', 'polyline', 'ellipse', 'capsule', 'point', 'text').map(
    ({ name, attributes }) => {
      const pairs = attributes.points?.match(/\S+/g)?.map((pair) => pair.split(',').map(toScalar));
      return [name, name.startsWith('poly') ? (pairs ?? []).map(([x, y]) => ({ x, y })) : true];
    },
  );
  return { ...fieldsOf(object), ...Object.fromEntries(forms) };
}

const objectsOf = (group: XmlElement | undefined): Fields => ({
  objects: childrenOf(group, 'object').map(objectOf),
});

function layersOf(parent: XmlElement): Fields[] {
  return childrenOf(parent, 'layer', 'group', 'objectgroup').map((layer) => {
    const [data] = childrenOf(layer, 'data');
    const contents =
      layer.name === 'group' ? { layers: layersOf(layer) } : data ? dataOf(data) : objectsOf(layer);
    return { ...fieldsOf(layer), type: layerTypes[layer.name], ...contents };
  });
}

const tilesetOf = (tileset: XmlElement): Fields => ({
  ...fieldsOf(tileset),
  tileoffset: childrenOf(tileset, 'tileoffset').map(attributesOf)[0],
  tiles: childrenOf(tileset, 'tile').map((tile) => {
    const [{ width: imagewidth, height: imageheight } = {}] = childrenOf(tile, 'image').map(attributesOf);
    return {
      ...fieldsOf(tile),
      imagewidth,
      imageheight,
      objectgroup: objectsOf(childrenOf(tile, 'objectgroup')[0]),
    };
  }),
});

export function fromXml(root: XmlElement): Record<string, unknown> {
  if (root.name === 'template') {
    const [tileset] = childrenOf(root, 'tileset').map(attributesOf);
    return { type: root.name, tileset, object: childrenOf(root, 'object').map(objectOf)[0] };
  }
  if (root.name !== 'map') return { ...tilesetOf(root), type: root.name };
  const tilesets = childrenOf(root, 'tileset').map(tilesetOf);
  return { ...fieldsOf(root), type: root.name, tilesets, layers: layersOf(root) };
}
