import { parseSync, Visitor } from 'oxc-parser';

/**
 * Visits a source file. `report` turns a node and a message into a `file:line: message` finding.
 * @param {string} file
 * @param {string} source
 * @param {(report: (node: { start: number }, message: string) => void) => import('oxc-parser').VisitorObject} rules
 * @returns {string[]}
 */
export function inspectSource(file, source, rules) {
  const { program, errors } = parseSync(file, source);
  const findings = errors.map((error) => `${file}: cannot be parsed: ${error.message}`);
  const visitor = rules((node, message) => {
    findings.push(`${file}:${source.slice(0, node.start).split('\n').length}: ${message}`);
  });
  new Visitor(visitor).visit(program);
  return findings;
}
