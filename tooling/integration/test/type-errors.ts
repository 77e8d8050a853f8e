import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { workspaceRoot } from '@orrery/vitest';
import { expect } from 'vitest';

/** Compiles a program, in which exactly the lines that end in `// wrong` must be errors. */
export function expectTypeErrors(url: URL, name: string): void {
  const program = readFileSync(url, 'utf8');
  const folder = join(workspaceRoot, `tooling/integration/.cache/${name}-types`);
  mkdirSync(folder, { recursive: true });
  const compilerOptions = { types: ['node'], declaration: true };
  writeFileSync(
    join(folder, 'tsconfig.json'),
    JSON.stringify({ extends: '@orrery/tsconfig/base.json', compilerOptions }),
  );
  const typecheck = createRequire(import.meta.url).resolve('@orrery/build/src/typecheck.js');
  const compile = (lines: string[]) => {
    writeFileSync(join(folder, 'program.ts'), lines.join('\n'));
    return spawnSync(process.execPath, [typecheck], { cwd: folder, encoding: 'utf8' });
  };
  const lines = program.split('\n');
  const isWrong = (line: string) => line.endsWith('// wrong');

  // Without the wrong lines it compiles, declarations included, so a library can export its registry.
  expect(compile(lines.filter((line) => !isWrong(line)))).toMatchObject({ stdout: '', status: 0 });
  const failed = [...compile(lines).stdout.matchAll(/^program\.ts\((\d+),/gm)].map(
    ([, line]) => lines[Number(line) - 1],
  );
  expect([...new Set(failed)]).toEqual(lines.filter(isWrong));
}
