import { expect } from 'vitest';

/** What every store must do. */
export async function expectStoreContract(store) {
  const lease = (owner, seconds = 600) => ({ matchId: 'a'.repeat(32), owner, seconds });
  const lines = (log) => ({ log, listing: '{"map":"é"}' });
  const saved = Uint8Array.of(0, 255, 10, 128);
  expect(await store.claim(lease('b'))).toEqual({ status: 'gone' });
  expect(await store.write(lease('a'), lines('0\n'))).toBe('missing');
  for (const update of [
    { ...lines('old\n'), saved: Uint8Array.of(1) },
    { ...lines(''), saved },
    lines('1\n'),
  ])
    expect(await store.write(lease('a'), update)).toBe('written');
  expect(await store.claim(lease('b'))).toEqual({ status: 'held', owner: 'a' });
  expect(await store.write(lease('a', 0), lines('2\n'))).toBe('written');
  const claims = await Promise.all(['b', 'c', 'd'].map((owner) => store.claim(lease(owner))));
  const won = claims.filter(({ status }) => status === 'claimed');
  expect(won).toMatchObject([lines('1\n2\n')]);
  expect([...won[0].saved]).toEqual([...saved]);
  expect(await store.write(lease('a'), { ...lines(''), saved })).toBe('fenced');
  await store.end(lease('a'));
  const { owner } = await store.claim(lease('e'));
  await store.end(lease(owner));
  expect(await store.claim(lease('e'))).toEqual({ status: 'gone' });
  expect(await store.write(lease('a'), { ...lines(''), saved })).toBe('fenced');
}
