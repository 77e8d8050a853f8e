/**
 * The fenced blocks of a page. `file` is the name in an opening line such as "ts file=src/game.ts".
 * @param {string} text
 * @returns {{ language: string, file: string | undefined, code: string }[]}
 */
export function blocksOf(text) {
  return [...text.matchAll(/^```(\w+)(?: file=(\S+))?\n(.*?)^```$/gms)].map(
    ([, language = '', file, code = '']) => ({
      language,
      file,
      code,
    }),
  );
}

/**
 * A README's first example, what its `// => text` comments say that it prints, and what it tells users to install.
 * @param {string} readme
 * @returns {{ example: string | undefined, output: string[], isForNode: boolean, installs: string[] }}
 */
export function readReadme(readme) {
  const blocks = blocksOf(readme);
  const example = blocks.find(({ language }) => language === 'ts')?.code;
  const shell = blocks.find(({ language }) => language === 'sh')?.code ?? '';
  const words = [...shell.matchAll(/^npm install ([^#\n]+)/gm)].flatMap(([, rest = '']) => rest.split(' '));
  return {
    example,
    output: [...(example ?? '').matchAll(/\/\/ => (.*)$/gm)].map(([, text = '']) => text),
    isForNode: /from '(node:.*|.*\/(fs|node))';|\bprocess\./.test(example ?? ''),
    installs: words.filter((word) => /^[@\w]/.test(word)),
  };
}

/**
 * The names of the packages that a module or declaration file imports.
 * @param {string} code
 * @returns {string[]}
 */
export function importedPackages(code) {
  const uncommented = code.replace(/^\s*(\/\/|\/?\*).*$/gm, '');
  const found = uncommented.matchAll(
    /(?:^(?:import|export|\}).* from |^import |\bimport\()["']((?:@[\w-]+\/)?\w[\w.:-]*)["'/]/gm,
  );
  return [...new Set([...found].map(([, name = '']) => name))].filter((name) => !name.startsWith('node:'));
}
