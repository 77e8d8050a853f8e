import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { allowedImports, reachesAnEngine, withoutZod } from './layers.js';
import { inspectSource } from './syntax.js';

/**
 * Why package `name` may not use `specifier`, if it may not.
 * @param {string} name
 * @param {string} specifier
 * @returns {string | undefined}
 */
function objectionTo(name, specifier) {
  const sibling = /^@orrery\/([^/]+)/.exec(specifier)?.[1];
  if (sibling && !allowedImports(name)?.includes(sibling)) return `${name} may not depend on ${sibling}`;
  if (/^zod(\/|$)/.test(specifier) && withoutZod.includes(name)) return `${name} may not depend on zod`;
  return undefined;
}

/**
 * @param {string} folder Such as `packages/maths`.
 * @param {Record<string, Record<string, string> | undefined>} manifest
 * @returns {string[]}
 */
export function findManifestViolations(folder, manifest) {
  const name = posix.basename(folder);
  if (!allowedImports(name)) return [`${folder}: give it a place in tooling/checks/src/layers.js`];
  const needs = { ...manifest.dependencies, ...manifest.peerDependencies, ...manifest.optionalDependencies };
  return Object.keys(needs).flatMap((need) => {
    const objection = objectionTo(name, need);
    return objection ? [`${folder}/package.json: ${objection}`] : [];
  });
}

/**
 * @param {string} file Such as `packages/maths/src/index.ts`.
 * @param {string} source
 * @returns {string[]}
 */
export function findImportViolations(file, source) {
  const [group = '', name = ''] = file.split('/');
  const mayUseNode = group === 'apps' || /\/src\/(fs|node)(\/|\.ts$)/.test(file);
  return inspectSource(file, source, (report) => {
    /** @param {{ start: number, source?: import('oxc-parser').Node | null }} node */
    const check = (node) => {
      if (node.source?.type !== 'Literal') return;
      const specifier = String(node.source.value);
      const objection = objectionTo(name, specifier);
      if (objection) report(node, objection);
      else if (reachesAnEngine(file, specifier))
        report(node, `${name} must know no engine, so not ${specifier}`);
      if (isBuiltin(specifier) && !mayUseNode) {
        report(node, `${specifier} belongs behind a Node-only entry point, src/fs or src/node`);
      }
      const target = posix.join(posix.dirname(file), specifier);
      if (specifier.startsWith('.') && !target.startsWith(`${group}/${name}/`)) {
        report(node, `${specifier} reaches outside the package`);
      }
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
      TSImportType: check,
    };
  });
}
