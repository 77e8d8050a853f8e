import { inspectSource } from './syntax.js';

// The members of Math whose results the language specification fixes exactly.
const exactMath = new Set(
  'abs ceil clz32 floor fround imul max min round sign sqrt trunc E LN2 LN10 LOG2E LOG10E PI SQRT1_2 SQRT2'.split(
    ' ',
  ),
);
const mathObjects = new Set(['Math', 'Mathf', 'NativeMath', 'NativeMathf', 'JSMath']);
const machineGlobals = new Set(['Date', 'Temporal', 'performance', 'Intl', 'crypto']);
const machineMembers = /^(localeCompare|toLocale\w+|hrtime|getRandomValues|randomUUID|relaxed_\w+)$/;
const ANY_TRUE =
  'SpiderMonkey on arm64 gets any_true wrong when the 64-bit lanes sum to zero; test a mask with bitmask(mask) != 0';

/**
 * @param {import('oxc-parser').Node} node
 * @returns {boolean}
 */
function isWholeLiteral(node) {
  if (node.type === 'UnaryExpression' || node.type === 'ParenthesizedExpression') {
    return isWholeLiteral('argument' in node ? node.argument : node.expression);
  }
  return node.type === 'Literal' && (typeof node.value === 'bigint' || Number.isInteger(node.value));
}

/**
 * Finds what could give other bits on another machine.
 * @param {string} file
 * @param {string} source
 * @returns {string[]}
 */
export function findNonDeterminism(file, source) {
  /** Identifiers that are a property's name, or `Math` before a member that has been judged. */
  const judged = new Set();
  return inspectSource(file, source, (report) => ({
    MemberExpression(node) {
      const { object, property } = node;
      const literal = property.type === 'Literal' ? String(property.value) : '';
      const member = !node.computed && property.type === 'Identifier' ? property.name : literal;
      const owner = object.type === 'Identifier' ? object.name : '';
      if (member === 'any_true') report(node, ANY_TRUE);
      if (owner !== 'globalThis' && !node.computed) judged.add(property);
      if (mathObjects.has(owner)) {
        judged.add(object);
        if (!exactMath.has(member)) {
          report(node, `${owner}.${member || '[…]'} differs between machines; use @orrery/maths`);
        }
      } else if (machineMembers.test(member)) {
        report(node, `${member} depends on the machine`);
      }
    },
    Property(node) {
      if (!node.computed && !node.shorthand) judged.add(node.key);
    },
    Identifier(node) {
      if (judged.has(node)) return;
      if (mathObjects.has(node.name)) report(node, `${node.name} may only be used as ${node.name}.member`);
      if (machineGlobals.has(node.name)) report(node, `${node.name} depends on the machine or the time`);
    },
    BinaryExpression(node) {
      if (node.operator === '**' && !(isWholeLiteral(node.left) && isWholeLiteral(node.right))) {
        report(
          node,
          '** on anything but whole constants differs between machines; use pow from @orrery/maths',
        );
      }
    },
    AssignmentExpression(node) {
      if (node.operator === '**=') report(node, '**= differs between machines; use pow from @orrery/maths');
    },
  }));
}
