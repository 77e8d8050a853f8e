import { BlockCache, Engine, EngineCore, requireField, requireInteger } from '../src/engine.js';

/** The smallest real engine: two counters, each a block. Only the first moves by itself. */
export class Tally extends Engine {
  #core;
  #counters;

  constructor({ tickRate = 20, onTick = () => {}, prepareTick = () => {} } = {}) {
    const cache = new BlockCache();
    const counters = ['a', 'b'].map((key) => {
      const values = new Float64Array(1);
      return { values, slot: cache.add(key, () => ({ fields: { values: values.slice() } })) };
    });
    const add = ({ counter, amount }) => {
      const { values, slot } = counters[requireInteger('add', 'counter', counter, 0, 1)];
      values[0] += requireInteger('add', 'amount', amount);
      slot.markChanged();
    };
    const core = new EngineCore({
      info: { kind: 'tally', stateVersion: 1, rulesVersion: 1, tickRate },
      commands: { add },
      prepareTick,
      step() {
        add({ counter: 0, amount: 1 });
        onTick();
      },
      capture: () => ({ header: {}, blocks: cache.capture() }),
      planRestore({ blocks }) {
        const saved = blocks.map((block) => requireField(block, 'values', Float64Array, 1));
        return {
          commit() {
            counters.forEach(({ values, slot }, i) => {
              values.set(saved[i]);
              slot.adopt(blocks[i]);
            });
          },
        };
      },
    });
    super(core);
    this.#core = core;
    this.#counters = counters;
  }

  get values() {
    return this.#counters.map(({ values }) => values[0]);
  }

  add(counter, amount) {
    this.#core.run('add', { counter, amount });
  }

  writeRaw(value) {
    this.#core.beforeRawWrite('writeRaw');
    this.#counters[1].values[0] = value;
    this.#counters[1].slot.markChanged();
  }
}

export function runTicks(simulation, count) {
  for (let i = 0; i < count; i++) simulation.tick();
}
