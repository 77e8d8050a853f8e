// For readers of users' text. It is an entry point of its own, so that nothing else bundles the decoder.

export { decodeText, type FileContents, requireContents, type TextReader } from './text/decode.js';
export { type JsonReader, parseJson } from './text/json.js';
export { defaultJsonLimits, findJsonExcess, type JsonLimits } from './text/json-limits.js';
