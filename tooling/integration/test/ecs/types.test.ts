import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { workspaceRoot } from '@orrery/vitest';
import { expect, it } from 'vitest';

it('the compiler infers every type from the registry, and refuses each wrong value and field', () => {
  const program = readFileSync(new URL('typed-program.ts', import.meta.url), 'utf8');
  const folder = join(workspaceRoot, 'tooling/integration/.cache/ecs-types');
  mkdirSync(folder, { recursive: true });
  const compilerOptions = { types: ['node'], declaration: true };
  writeFileSync(
    join(folder, 'tsconfig.json'),
    JSON.stringify({ extends: '@orrery/tsconfig/base.json', compilerOptions }),
  );
  const typecheck = createRequire(import.meta.url).resolve('@orrery/build/src/typecheck.js');
  const compile = (lines) => {
    writeFileSync(join(folder, 'program.ts'), lines.join('\n'));
    return spawnSync(process.execPath, [typecheck], { cwd: folder, encoding: 'utf8' });
  };
  const lines = program.split('\n');
  const isWrong = (line) => line.endsWith('// wrong');

  // Without the wrong lines it compiles, declarations included, so a library can export its registry.
  expect(compile(lines.filter((line) => !isWrong(line)))).toMatchObject({ stdout: '', status: 0 });
  const failed = [...compile(lines).stdout.matchAll(/^program\.ts\((\d+),/gm)].map(
    ([, line]) => lines[line - 1],
  );
  expect([...new Set(failed)]).toEqual(lines.filter(isWrong));
});
