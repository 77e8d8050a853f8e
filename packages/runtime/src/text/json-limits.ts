/** Parsed JSON takes up to thirty times the memory of its text, so a limit on length is not enough. */
export interface JsonLimits {
  readonly depth: number;
  /** Objects, arrays and keys, which are what costs most. */
  readonly parts: number;
  /** The items of all arrays and objects. */
  readonly values: number;
}

/** The most that parses under a heap of 512 MB, with room to check it. */
export const defaultJsonLimits: JsonLimits = { depth: 256, parts: 2 ** 22, values: 2 ** 24 };

/** An object with millions of keys takes minutes to parse and to copy. */
const MAX_KEYS = 2 ** 18;

/** The index of the last character of the string or comment that starts at `start`. */
function skip(text: string, start: number): number {
  const opener = text[start];
  let at = start + 1;
  if (opener !== '/') {
    while (at < text.length && text[at] !== opener) at += text[at] === '\\' ? 2 : 1;
  } else if (text[at] === '*') {
    at = text.indexOf('*/', at + 1) + 1 || text.length;
  } else {
    while (at < text.length && !'\n\r\u2028\u2029'.includes(text[at]!)) at++;
  }
  return at;
}

/** Says which limit JSON or JSON5 goes beyond, if any, without parsing it. The words follow a subject. */
export function findJsonExcess(text: string, limits: JsonLimits = defaultJsonLimits): string | undefined {
  let [parts, values, keys] = [0, 0, 0];
  /** The keys so far of each container around the present one. */
  const outerKeys: number[] = [];
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === ',') values++;
    else if (char === ':') {
      parts++;
      keys++;
    } else if (char === '[' || char === '{') {
      parts++;
      outerKeys.push(keys);
      keys = 0;
    } else if (char === ']' || char === '}') keys = outerKeys.pop() ?? 0;
    else if (char === '"' || char === "'" || char === '/') at = skip(text, at);
    if (outerKeys.length > limits.depth) return `nests more than ${limits.depth} levels deep`;
    if (keys > MAX_KEYS) return `has an object with more than ${MAX_KEYS} keys`;
    if (parts > limits.parts) return `has more than ${limits.parts} objects, arrays and keys`;
    if (values >= limits.values) return `has more than ${limits.values} values`;
  }
  return undefined;
}
