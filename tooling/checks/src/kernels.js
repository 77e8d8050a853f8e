import binaryen from 'assemblyscript/binaryen';

/**
 * The compiler also emits `any_true` by itself, for `if (vector)` and `a != b`, so the ban reads the binary too.
 * @param {string} file A kernel's generated module.
 * @param {string} source
 * @returns {string[]}
 */
export function findBannedInstructions(file, source) {
  const base64 = /'([\w+/=]+)'/.exec(source)?.[1];
  if (!base64) return [`${file}: it holds no kernel`];
  const module = binaryen.readBinary(Buffer.from(base64, 'base64'));
  const count = module.emitText().match(/v128\.any_true/g)?.length;
  module.dispose();
  if (!count) return [];
  return [
    `${file}: has v128.any_true (${count}), which arm64 can get wrong. Test or compare vectors with bitmask`,
  ];
}
