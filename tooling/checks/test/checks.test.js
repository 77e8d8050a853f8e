import { describe, expect, it } from 'vitest';
import { findNonDeterminism } from '../src/determinism.js';
import { findImportViolations, findManifestViolations } from '../src/layering.js';

describe('the determinism bans', () => {
  it.each([
    'Math.sin(x)',
    'Math.hypot(x, y)',
    'Math.random()',
    'Math["exp"](x)',
    'Math[name](x)',
    'const { cos } = Math',
    'globalThis.Math.pow(x, y)',
    'Mathf.log(x)',
    'x ** 2',
    '2 ** x',
    '2 ** 0.5',
    'x **= 2',
    'Date.now()',
    'new Date()',
    'performance.now()',
    'process.hrtime()',
    'a.localeCompare(b)',
    'a.toLocaleLowerCase()',
    'new Intl.Collator()',
    'f64x2.relaxed_madd(a, b, c)',
  ])('refuse %s, with its line', (code) => {
    expect(findNonDeterminism('a.ts', `\n${code};`)).toEqual([expect.stringMatching(/^a\.ts:2: /)]);
  });

  it.each([
    'Math.sqrt(x) * Math.PI',
    '2 ** -24',
    '2n ** 64n',
    '"Math.sin(x)" // Date.now()',
    'const car = { performance: 1 }; car.performance',
  ])('allow %s', (code) => {
    expect(findNonDeterminism('a.ts', code)).toEqual([]);
  });

  it('do not pass a file that cannot be parsed', () => {
    expect(findNonDeterminism('a.ts', 'const = ;')).toContainEqual(
      expect.stringContaining('cannot be parsed'),
    );
  });
});

describe('the layering rule', () => {
  const importing = (name, specifier) =>
    findImportViolations(`packages/${name}/src/a.ts`, `import { x } from '${specifier}';`);

  it.each([
    ['maths', '@orrery/runtime'],
    ['atmos-core', '@orrery/api'],
    ['physics', '@orrery/ecs'],
    ['sand', '@orrery/atmos-core/internal'],
    ['levels', '@orrery/api'],
    ['lockstep', '@orrery/levels'],
    ['serialization', '@orrery/lockstep'],
    ['scenes', '@orrery/viewer'],
    ['toolkit', '@orrery/physics'],
    ['physics-tools', '@orrery/api'],
    ['sand-tools', '@orrery/physics-tools'],
    ['scenes', '@orrery/sand-tools'],
    ['workbench', '@orrery/fire-gpu'],
    ['workbench', '@orrery/sim-drawer'],
    ['viewer', '@orrery/atmos-tools/view'],
    ['viewer', '@orrery/three/physics'],
    ['cli', '@orrery/ecs'],
    ['runtime', 'zod'],
    ['api', 'node:fs'],
    ['api', '../../physics/src/index.js'],
  ])('stops %s importing %s', (name, specifier) => {
    expect(importing(name, specifier)).toHaveLength(1);
  });

  it.each([
    ['api', '@orrery/atmos-core/internal'],
    ['api', 'zod'],
    ['physics', '@orrery/fixed-point'],
    ['couplings', '@orrery/sand'],
    ['scenes', '@orrery/levels'],
    ['physics-tools', '@orrery/physics'],
    ['workbench', '@orrery/sim-drawer/core'],
  ])('lets %s import %s', (name, specifier) => {
    expect(importing(name, specifier)).toEqual([]);
  });

  it('sees re-exports and dynamic imports', () => {
    const source = "export * from '@orrery/ecs'; await import('@orrery/sand');";
    expect(findImportViolations('packages/physics/src/a.ts', source)).toHaveLength(2);
  });

  it('reads manifests, and refuses a package with no place', () => {
    expect(findManifestViolations('packages/ecs', { peerDependencies: { '@orrery/api': '*' } })).toHaveLength(
      1,
    );
    expect(findManifestViolations('packages/ecs', { dependencies: { '@orrery/runtime': '*' } })).toEqual([]);
    expect(findManifestViolations('packages/stray', {})).toHaveLength(1);
  });
});
