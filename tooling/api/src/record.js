import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * How the files in `folder` differ from `reports`.
 * @param {string} folder
 * @param {Map<string, string>} reports By file name.
 * @returns {string[]}
 */
export function findStaleReports(folder, reports) {
  const recorded = existsSync(folder) ? readdirSync(folder) : [];
  const findings = recorded
    .filter((name) => !reports.has(name))
    .map((name) => `${name}: its entry point is gone`);
  for (const [name, text] of reports) {
    const old = recorded.includes(name) ? readFileSync(join(folder, name), 'utf8') : undefined;
    if (old === undefined) findings.push(`${name}: missing`);
    else if (old !== text)
      findings.push(
        [`${name}: stale`, ...linesOnlyIn(old, text, '-'), ...linesOnlyIn(text, old, '+')].join('\n'),
      );
  }
  return findings;
}

/**
 * @param {string} text
 * @param {string} other
 * @param {string} mark
 */
function linesOnlyIn(text, other, mark) {
  const others = new Set(other.split('\n'));
  const lines = text.split('\n').filter((line) => !others.has(line));
  return lines.slice(0, 10).map((line) => `  ${mark} ${line.trim()}`);
}

/**
 * @param {string} folder
 * @param {Map<string, string>} reports By file name.
 * @returns {void}
 */
export function writeReports(folder, reports) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of reports) writeFileSync(join(folder, name), text);
}
