// The extractor starts each declaration in the first column, and indents or closes it in the others.
const DECLARATION_START =
  /^(?=(?:\/\/ .*\n)?(?:export|import|abstract|class|interface|type|const|function|enum|namespace)\b)(?<!\/\/ .*\n)/m;

/** @param {string} declaration */
function hiddenNameOf(declaration) {
  if (declaration.startsWith('export')) return undefined;
  return /^(?:import (?:type )?\{ (?:\w+ as )?|(?:abstract )?\w+ )(\w+)/.exec(declaration)?.[1];
}

/**
 * Takes out of the extractor's report what is no promise to users: its own remarks, the constructors of
 * abstract classes, which only Orrery extends, and the types that nothing else reaches.
 * @param {string} code
 * @returns {string}
 */
export function trimReport(code) {
  const declarations = code
    .replace(/^ *\/\/(?!.*@deprecated).*\n/gm, '')
    .split(DECLARATION_START)
    .map((text) =>
      /^(export )?abstract class/.test(text) ? text.replace(/ *\bconstructor\(.*?\);\n?/, '') : text,
    );
  const reached = new Set(declarations.filter((text) => hiddenNameOf(text) === undefined));
  // A set's iterator also visits what is added on the way.
  for (const user of reached) {
    const words = new Set(user.match(/\w+/g));
    for (const text of declarations) if (words.has(hiddenNameOf(text) ?? '')) reached.add(text);
  }
  return declarations
    .filter((text) => reached.has(text))
    .join('')
    .trim();
}
