import { asBuffer, query, type World } from 'bitecs';
import { createRivalPair, type PairColumns } from './game.js';

export const rivalPosition: PairColumns = createRivalPair();
export const rivalVelocity: PairColumns = createRivalPair();

// bitECS's two documented loops, over arrays that V8 knows to be constant because this function runs once.
const loops = (() => {
  const { x, y } = rivalPosition;
  const { x: vx, y: vy } = rivalVelocity;
  return {
    moveRivalByBuffer(world: World): void {
      const entities = query(world, [rivalPosition, rivalVelocity], asBuffer);
      for (let i = 0; i < entities.length; i++) {
        const entity = entities[i]!;
        x[entity]! += vx[entity]!;
        y[entity]! += vy[entity]!;
      }
    },
    moveRivalByForOf(world: World): void {
      for (const entity of query(world, [rivalPosition, rivalVelocity])) {
        x[entity]! += vx[entity]!;
        y[entity]! += vy[entity]!;
      }
    },
  };
})();

export const moveRivalByBuffer: (world: World) => void = loops.moveRivalByBuffer;
export const moveRivalByForOf: (world: World) => void = loops.moveRivalByForOf;
