import { SaxesParser } from 'saxes';
import { refuse, requireAtMost } from '../refuse.js';

export interface XmlElement {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string>>;
  readonly children: XmlElement[];
  /** Of tile data: the `gid` of each `<tile>`, of which there may be millions. */
  readonly gids: string[];
  text: string;
}

const MAX_DEPTH = 256;
const MAX_TAGS = 2 ** 22;
const MAX_KEPT = 2 ** 18;
const MAX_ATTRIBUTES = 64;
const KEPT_NAMES =
  /^(tileset|tile|group|layer|data|chunk|properties|property|item|objectgroup|object|polygon|polyline|ellipse|capsule|point|text|tileoffset|image)$/;

/** The root, with only the elements that we read. A tree of them all would take a hundred times the file's size. */
export function parseXml(text: string, place: string): XmlElement {
  const parser = new SaxesParser({ position: false, xmlns: false });
  const path: (XmlElement | undefined)[] = [];
  let root: XmlElement | undefined;
  let [tagCount, keptCount, attributeCount] = [0, 0, 0];
  const addText = (more: string): void => {
    const element = path.at(-1);
    // What stands between elements is only layout.
    if (element?.children.length === 0 && element.gids.length === 0) element.text += more;
  };
  parser.on('error', ({ message }) => {
    const problem = message.slice(0, 160).replace(/\p{C}|\.$/gu, '');
    refuse(`${place} is not valid XML: ${problem} at line ${parser.line}, column ${parser.column}`);
  });
  parser.on('attribute', () => requireAtMost(++attributeCount, MAX_ATTRIBUTES, 'attributes in one XML tag'));
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('closetag', () => path.pop());
  parser.on('opentag', ({ name, attributes }) => {
    attributeCount = 0;
    requireAtMost(++tagCount, MAX_TAGS, 'XML tags');
    const parent = path.at(-1);
    let element: XmlElement | undefined;
    if (name === 'tile' && (parent?.name === 'data' || parent?.name === 'chunk'))
      parent.gids.push(attributes.gid ?? '0');
    else if (!root || (parent && KEPT_NAMES.test(name))) {
      requireAtMost(++keptCount, MAX_KEPT, 'XML tags for layers, chunks, tilesets, objects and properties');
      element = { name, attributes, children: [], gids: [], text: '' };
      parent?.children.push(element);
      root ??= element;
    }
    requireAtMost(path.push(element), MAX_DEPTH, 'XML tags inside one another');
  });
  parser.write(text).close();
  return root!;
}
