import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';

// A package whose host and kernel share many records declares them once, in `src/kernel-records.ts`. This writes
// the kernel's side of each: a class with the same fields at the same offsets, for the kernel's own to extend.

const SOURCE = 'src/kernel-records.ts';

/** @typedef {{ type: string, number: string, offset: number, length: number, parts?: Layout }} Field */
/** @typedef {Record<string, Field>} Layout */

/**
 * A lone number is a field. Anything longer is a field for each of its numbers, and a getter for its address.
 * @param {Layout} layout
 * @returns {string[]}
 */
function membersOf(layout) {
  return Object.entries(layout).flatMap(([name, { type, number, offset, length, parts }]) => {
    if (parts) return membersOf(parts);
    if (/^(i32|usize|f32|f64|v128)$/.test(type)) return `${name}: ${type};`;
    const result = type.endsWith(']') ? 'usize' : type;
    return [
      ...Array.from({ length }, (_, index) => `${name}${index}: ${number};`),
      `@inline get ${name}(): ${result} { return changetype<${result}>(changetype<usize>(this) + ${offset}); }`,
    ];
  });
}

/** @param {string} name Such as `JOINT_FRAME`, which gives `JointFrame`. */
const classNameOf = (name) => name.toLowerCase().replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase());

/** @returns {Promise<void>} */
export async function writeRecords() {
  if (!existsSync(SOURCE)) return;
  const { outputFiles } = await build({
    absWorkingDir: process.cwd(),
    entryPoints: [SOURCE],
    bundle: true,
    format: 'esm',
    write: false,
  });
  /** @type {{ IMPORTS: Record<string, string> } & Record<string, Layout>} */
  const { IMPORTS, ...layouts } = await import(
    `data:text/javascript,${encodeURIComponent(outputFiles[0]?.text ?? '')}`
  );
  const lines = [
    `// Written from ${SOURCE} by orrery-build.`,
    ...Object.entries(IMPORTS).map(([name, path]) => `import { ${name} } from '../${path}';`),
    ...Object.entries(layouts).map(
      ([name, layout]) =>
        `\n@unmanaged\nexport class ${classNameOf(name)} {\n  ${membersOf(layout).join('\n  ')}\n}`,
    ),
  ];
  await mkdir('kernel/generated', { recursive: true });
  await writeFile('kernel/generated/records.ts', `${lines.join('\n')}\n`);
}
