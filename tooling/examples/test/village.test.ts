import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';

it('the village burns, restores to the same hash, and is partly saved on the second try', () => {
  const [start, unfought, restored, fought] = execFileSync(process.execPath, ['dist/village/main.js'], {
    encoding: 'utf8',
  }).split('\n\n');
  expect(start).toMatch(/alert active-fire.*Effects: fire.*smoke/s);
  expect(unfought).toContain('bakery 100%, granary 100%, wheat field 100%, mill 100%');
  expect(unfought).toContain('{"grain":0,"salt":10,"oil":0}');
  expect(unfought).toMatch(
    /oven throws a spark.*baker drops everything.*farmer drops everything.*mill is lost/,
  );
  expect(restored).toContain('with the same hash');
  expect(fought).toContain('bakery 100%, granary 0%, wheat field 100%, mill 0%');
  expect(fought).toMatch(/"grain":200.*gather [1-9]\d+ measures of fertile ash. [1-9]\d* tainted/s);
});
