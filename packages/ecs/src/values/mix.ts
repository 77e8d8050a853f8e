// 32-bit hashes of what an entity is created as. They are in saves and decide ids, so a change to this file is a
// change of rules.

const double = /* @__PURE__ */ new Float64Array(1);
const doubleWords = /* @__PURE__ */ new Int32Array(/* @__PURE__ */ (() => double.buffer)());

export function mixWord(hash: number, word: number): number {
  const mixed = Math.imul(hash ^ word, 0x9e3779b1);
  const spread = Math.imul(mixed ^ (mixed >>> 15), 0x85ebca77);
  return spread ^ (spread >>> 13);
}

export function mixNumber(hash: number, value: number): number {
  double[0] = value;
  return mixWord(hash ^ Math.imul(doubleWords[0]!, 0x2c1b3c6d), doubleWords[1]!);
}

export function mixText(hash: number, text: string): number {
  let mixed = mixWord(hash, text.length);
  for (let i = 0; i < text.length; i++) mixed = mixWord(mixed, text.charCodeAt(i));
  return mixed;
}
