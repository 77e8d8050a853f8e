import { Random } from '@orrery/maths';
import { WorldView } from '@orrery/view';
import { expect, test } from 'vitest';
import { heroOf, physics, SPEED, startMatch, strafe, warp } from './arena.js';

/** The longest step of the remote player in a frame, as a multiple of its true step. */
function measureStrafing(conditions, options) {
  const { frameSeconds = 1 / 60 } = conditions;
  const { local, remote, frame } = startMatch(conditions);
  const view = new WorldView(local, options);
  const track = view.track(local.simulation.get(physics));
  view.update(0);
  const hero = track.get(heroOf(local.simulation, remote.player));
  const random = Random.create(3);
  let [longest, last, way] = [0, hero.position.x, 1];
  const play = (seconds) => {
    for (let left = seconds; left > 0; left -= frameSeconds) {
      frame();
      view.update(frameSeconds);
      longest = Math.max(longest, Math.abs(hero.position.x - last));
      last = hero.position.x;
    }
  };
  for (let turn = 0; turn < 12; turn++, way = -way) {
    remote.setInput(strafe, way);
    play(Random.int(random, 1, 40) / 60);
  }
  remote.setInput(strafe, 0);
  play(4);
  expect(hero.position.x).toBe(local.simulation.get(physics).getBody(hero.id).position.x);
  return longest / (SPEED * frameSeconds);
}

test.each([
  { roundTripSeconds: 0.12, jitterSeconds: 0.02 },
  { roundTripSeconds: 0.12, frameSeconds: 1 / 144 },
  { roundTripSeconds: 0.03, frameSeconds: 1 / 30 },
  { roundTripSeconds: 0.3 },
])(
  'a strafing player moves less than three true steps a frame, and ends where it is, with %o',
  (conditions) => {
    expect(measureStrafing(conditions)).toBeLessThan(3);
  },
);

test('without smoothing the same player jumps', () => {
  expect(measureStrafing({}, { smoothingSeconds: 0 })).toBeGreaterThan(10);
});

test("a rollback does not disturb what was predicted rightly, and keeps another player's teleport", () => {
  const { local, remote, frame } = startMatch();
  const view = new WorldView(local);
  const world = local.simulation.get(physics);
  const track = view.track(world);
  view.update(0);
  const [own, other] = [local, remote].map(({ player }) => track.get(heroOf(local.simulation, player)));
  const heights = { own: new Set(), other: new Set() };
  const pose = new Float64Array(7);
  local.setInput(strafe, 1);
  for (let i = 0; i < 120; i++) {
    remote.setInput(strafe, i % 10 < 5 ? 1 : -1);
    if (i === 30) remote.send(warp, 3);
    if (i === 60) local.send(warp, 50);
    frame();
    view.update(1 / 60);
    world.readPoses([own.id], pose, local.alpha);
    if (own.position.y === 0) expect(own.position.x).toBeCloseTo(pose[0], 9);
    heights.own.add(own.position.y);
    heights.other.add(other.position.y);
  }
  expect(local.stats.rollbacks).toBeGreaterThan(20);
  expect([[...heights.own], [...heights.other]]).toEqual([
    [0, 50],
    [0, 3],
  ]);
});
