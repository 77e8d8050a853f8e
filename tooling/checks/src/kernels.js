import binaryen from 'assemblyscript/binaryen';

/**
 * SpiderMonkey 102's optimiser on x64 swaps the operands of a `bitselect` whose mask is a constant.
 * @param {string} text One function in flat SSA form, where every operand is a local or a constant.
 * @returns {number}
 */
function countConstantSelects(text) {
  const constants = new Set();
  for (const [, local, source] of text.matchAll(/local\.set (\S+)\s+\((?:v128\.const|local\.get (\S+)\))/g))
    if (!source || constants.has(source)) constants.add(local);
  const selects = text.matchAll(/v128\.bitselect(?:\s+\((local\.get|v128\.const) ([^)]+)\)){3}/g);
  return [...selects].filter(([, kind, mask]) => kind === 'v128.const' || constants.has(mask)).length;
}

/**
 * Reads the binary, since the compiler inlines constants, and emits `any_true` for `if (vector)` and `a != b`.
 * @param {string} file A kernel's generated module.
 * @param {string} source
 * @returns {string[]}
 */
export function findBannedInstructions(file, source) {
  const base64 = /'([\w+/=]+)'/.exec(source)?.[1];
  if (!base64) return [`${file}: it holds no kernel`];
  const module = binaryen.readBinary(Buffer.from(base64, 'base64'));
  module.runPasses(['flatten', 'ssa-nomerge']);
  const text = module.emitText();
  module.dispose();
  const tests = text.match(/v128\.any_true/g)?.length;
  const selects = text.split('(func ').reduce((sum, body) => sum + countConstantSelects(body), 0);
  return [
    tests && `v128.any_true (${tests}), which arm64 can get wrong. Test or compare vectors with bitmask`,
    selects && `v128.bitselect with a constant mask (${selects}), which x64 can get wrong. Use a shuffle`,
  ].flatMap((problem) => (problem ? `${file}: has ${problem}` : []));
}
