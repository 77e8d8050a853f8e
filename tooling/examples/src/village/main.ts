// Run with: npm run build && node tooling/examples/dist/village/main.js
import type { FireCell } from '@orrery/fire-gpu';
import { requestNodeDevice } from '@orrery/fire-gpu/node';
import { VisualRegions } from '@orrery/fire-host';
import type { Stack } from '@orrery/runtime';
import { area, at, size, things } from './map.js';
import { alerts, ash, createVillage, damage, fireMember, suppression, village } from './village.js';

function symbolOf({ burning, ash, ashContamination, materialClass, fuel }: FireCell): string {
  if (burning) return '*';
  if (materialClass === 'water') return '~';
  if (fuel === 0) return ashContamination > 0 ? '!' : ash > 0 ? 'x' : ' ';
  return materialClass === 'vegetation' ? ',' : materialClass === 'crop' ? '"' : '#';
}

function draw(stack: Stack): void {
  const fire = stack.get(fireMember);
  for (let y = 0; y < size.y; y++) {
    console.log(`  ${Array.from({ length: size.x }, (_, x) => symbolOf(fire.getCell(at(x, y)))).join('')}`);
  }
}

async function runUntil(stack: Stack, isDone: () => boolean): Promise<void> {
  while (!isDone()) {
    await stack.whenReady?.();
    stack.tick();
  }
}

async function burnOut(stack: Stack): Promise<void> {
  await runUntil(stack, () => stack.get(fireMember).isIdle);
  draw(stack);
  const { targets } = stack.stateOf(damage);
  const losses = things.map(
    ({ id, name }) => `${name} ${Math.round((100 * targets.get(id)!.damage) / targets.get(id)!.capacity)}%`,
  );
  console.log(`  Damage: ${losses.join(', ')}. Goods left: ${JSON.stringify(stack.stateOf(village).goods)}.`);
}

const device = await requestNodeDevice();
const first = createVillage(device);
first.onEffect(alerts.effect, {
  play: ({ tick, payload }) => console.log(`  Tick ${tick}: alert ${payload.kind} (${payload.amount})`),
});
const effects = new VisualRegions({ fire: first.get(fireMember), capacity: 8 });

console.log('A village: # buildings, " wheat, ~ pond, * fire, x ash, ! tainted ash');
await runUntil(first, () => first.get(fireMember).burningCount >= 40);
draw(first);
console.log(
  `  Effects: ${effects.regions.map(({ kind, cellCount }) => `${kind} (${cellCount} cells)`).join(', ')}.`,
);
const saved = structuredClone(first.captureCheckpoint());

console.log(`\nSaved at tick ${saved.tickCount}. Nobody fights the fire:`);
await burnOut(first);
console.log(`  ${first.stateOf(village).news.join(' ')}`);

const second = createVillage(device);
second.restoreCheckpoint(saved);
await runUntil(second, () => second.tickCount === first.tickCount);
console.log(
  `\nA new world, restored from the save, ends ${second.computeStateHash() === first.computeStateHash() ? 'with the same hash' : 'differently'}.`,
);

console.log('\nRestored again, with a berm before the mill and a sprayer on the granary:');
second.restoreCheckpoint(saved);
suppression.place(second, { key: 'berm', kind: 'berm', footprint: area(22, 0, 1, size.y) });
suppression.place(second, { key: 'hose', kind: 'sprayer', footprint: things[1]!.footprint, water: 2 });
await burnOut(second);

const fertile = ash.findFertile(second, area(0, 0, size.x, size.y));
const gathered = fertile.reduce((sum, cell) => sum + ash.collect(second, { cell }), 0);
console.log(
  `  The villagers gather ${gathered} measures of fertile ash. ${second.stateOf(ash).counters.waterTaints} tainted ones washed into the pond.`,
);
