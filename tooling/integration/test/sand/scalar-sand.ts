// The rules of docs/sand/rules.md, one cell at a time on one flat array. It shares no code with the kernel, must
// agree with it bit for bit, and is the benchmarks' baseline. It covers a world with bounds and no passes, at
// 60 Hz. Levelling pools is no part of the kernel, and is the package's own plain TypeScript here too.
import { Random } from '@orrery/maths';
import type { SandMaterial, SandReaction, SandWorld } from '@orrery/sand';
import { ScalarHeat } from './scalar-heat.js';
import { ScalarPools } from './scalar-pools.js';

const LOOK = 0xfffff;
const MOVED = 1 << 20;
const RIGHT = 1 << 21;
const RUNNING = 1 << 22;
const FALLING = 1 << 23;
const MOVING = RUNNING | FALLING;
const [INERT, POWDER, LIQUID, GAS] = [0, 1, 2, 3];
const ALONE = 255;
const SIDES_X = [1, 0, -1, 0, 0];
const SIDES_Y = [0, 1, 0, -1, 0];

function mix(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x7feb352d);
  const twice = Math.imul(once ^ (once >>> 15), 0x846ca68b);
  return twice ^ (twice >>> 16);
}

const seedOfRow = (seed: number, y: number): number => mix((seed + Math.imul(y, 0x85ebca6b)) | 0);
const randomOf = (rowSeed: number, x: number): number => mix((rowSeed + Math.imul(x, 0x9e3779b1)) | 0);
const headingOf = (cell: number): number => (cell & RIGHT ? 1 : -1);
const isSame = (a: number, b: number): boolean => ((a ^ b) & 255) === 0;
const running = (cell: number, heading: number, count: number): number =>
  (cell & LOOK) | RUNNING | (heading > 0 ? RIGHT : 0) | (count << 24);
const memoryOf = (other: number, cell: number, side: number): number =>
  isSame(other, cell) && !(other & MOVING) && headingOf(other) === side ? other >>> 24 : 0;

interface Rule {
  readonly threshold: number;
  readonly minHeat: number;
  readonly maxHeat: number;
  readonly becomes: SandMaterial | undefined;
  readonly partnerBecomes: SandMaterial | undefined;
  readonly keepsAwake: boolean;
}

function compileRules(world: SandWorld, reactions: readonly SandReaction[]): Rule[][][] {
  const matches = ({ id, name, kind, tags }: SandMaterial, selector: string): boolean =>
    id !== 1 && (selector === name || [kind, ...tags].some((tag) => selector === `#${tag}`));
  return world.materials.map((actor) => {
    const own = reactions.filter(
      ({ material, chance }) => actor.id > 0 && chance! > 0 && matches(actor, material),
    );
    return Array.from({ length: own.length && 256 }, (_, id) => {
      const partner = world.materials[id];
      return own
        .filter(({ touching }) =>
          touching === undefined ? id === ALONE : partner && matches(partner, touching),
        )
        .map(({ chance, becomes, partnerBecomes, keepsAwake, above = -Infinity, below = Infinity }) => ({
          minHeat: Math.round(16 * (above - world.ambientTemperature)),
          maxHeat: Math.round(16 * (below - world.ambientTemperature)),
          threshold: Math.ceil(chance! * 2 ** 24),
          becomes: world.getMaterial(becomes ?? ''),
          partnerBecomes: world.getMaterial(partnerBecomes ?? ''),
          keepsAwake: keepsAwake!,
        }));
    });
  });
}

export class ScalarSand {
  /** The world's chunks, with a ring of boundary chunks around them. */
  readonly rect: { x: number; y: number; width: number; height: number };
  readonly cells: Int32Array;
  private readonly width: number;
  private readonly chunksAcross: number;
  private readonly chunksDown: number;
  // By material.
  private readonly kinds: Uint8Array;
  private readonly densities: Float64Array;
  private readonly fallSpeeds: Uint8Array;
  private readonly spreads: Uint8Array;
  private readonly steepnesses: Uint8Array;
  private readonly windChances: Int32Array;
  private readonly rules: Rule[][][];
  // By chunk, and by `64 * chunk + row`.
  private readonly isAwake: Uint8Array;
  private readonly dropRows: Uint8Array;
  private readonly sweepRows: Uint8Array;
  private readonly nextRows: Uint8Array;
  private readonly heat: ScalarHeat;
  private readonly pools: ScalarPools;
  /** The chunks whose dirty rows have held a liquid in this tick. */
  private readonly isWet: Uint8Array;
  private readonly isActor: Uint8Array;
  private readonly lifted: number[] = [];
  private readonly seedWord: number;
  private readonly windSide: number;
  private tickCount: number;
  private seed = 0;
  private beat = 0;
  private rowSeed = 0;
  private staysAwake = false;
  // The box around what this turn of a row has changed.
  private minX = 0;
  private maxX = 0;
  private minY = 0;
  private maxY = 0;

  /** Starts from a copy of the world as it is now. */
  constructor(world: SandWorld) {
    const { x, y, width, height } = world.bounds!;
    const [left, top] = [(x >> 6) - 1, (y >> 6) - 1];
    this.chunksAcross = ((x + width - 1) >> 6) + 2 - left;
    this.chunksDown = ((y + height - 1) >> 6) + 2 - top;
    this.width = 64 * this.chunksAcross;
    this.rect = { x: 64 * left, y: 64 * top, width: this.width, height: 64 * this.chunksDown };
    this.cells = new Int32Array(world.readRegion(this.rect).buffer);
    const { materials } = world;
    const wind = Math.trunc(world.wind * 256);
    this.kinds = Uint8Array.from(materials, ({ kind }) => 1 + ['powder', 'liquid', 'gas'].indexOf(kind));
    this.densities = Float64Array.from(materials, ({ kind, density }) =>
      kind === 'solid' ? Infinity : density,
    );
    this.fallSpeeds = Uint8Array.from(materials, ({ fallSpeed }) => fallSpeed);
    this.spreads = Uint8Array.from(materials, ({ spread }) => spread);
    this.steepnesses = Uint8Array.from(materials, ({ steepness }) => steepness);
    this.windChances = Int32Array.from(
      materials,
      ({ windage }) => Math.round(windage * 65536) * Math.abs(wind),
    );
    this.windSide = Math.sign(wind);
    this.rules = compileRules(world, world.reactions);
    this.seedWord = Random.uint32At(world.seed, Math.floor(world.seed / 2 ** 32));
    this.tickCount = world.tickCount;
    this.isAwake = new Uint8Array(this.chunksAcross * this.chunksDown);
    this.dropRows = new Uint8Array(64 * this.isAwake.length);
    this.sweepRows = this.dropRows.slice();
    this.nextRows = this.dropRows.slice();
    this.isWet = this.isAwake.slice();
    this.isActor = Uint8Array.from(this.rules, (byPartner) =>
      Number(byPartner.flat().some(({ minHeat, maxHeat }) => minHeat <= 0 && maxHeat >= 0)),
    );
    this.heat = new ScalarHeat(world, this.rect, this.cells, (x, y) => this.wakeRow(x >> 6, y));
    this.pools = new ScalarPools(world, this.rect, this.cells, (x, y) => {
      for (let row = y - 3; row <= y + 1; row++)
        for (const side of [-1, 1]) this.wakeRow((x + side) >> 6, row);
    });
    const awake = world.captureCheckpoint().blocks.find(({ key }) => key === 'awake')?.fields;
    for (let i = 0; i < (awake?.x?.length ?? 0); i++) {
      const at = (name: string): number => Number(awake![name]![i]);
      const chunk = (at('y') - top) * this.chunksAcross + at('x') - left;
      for (let row = 0; row < 64; row++) {
        this.nextRows[64 * chunk + row] = (at(row < 32 ? 'upperRows' : 'lowerRows') >> (row & 31)) & 1;
      }
    }
  }

  tick(): void {
    const { chunksAcross, chunksDown, isAwake, rect } = this;
    this.seed = Random.uint32At(this.seedWord, this.tickCount) | 0;
    this.beat = (this.seedWord + Math.imul(this.tickCount++, 0x9e3779b9)) >>> 31;
    this.dropRows.set(this.nextRows);
    this.sweepRows.set(this.nextRows);
    this.nextRows.fill(0);
    this.isWet.fill(0);
    for (let chunk = 0; chunk < isAwake.length; chunk++) {
      isAwake[chunk] = Number(this.dropRows.subarray(64 * chunk, 64 * chunk + 64).includes(1));
    }
    for (let y = 64; y < rect.height - 64; y++) {
      for (let column = 1; column < chunksAcross - 1; column++) {
        if (!this.dropRows[this.rowIndex(column, y)]) continue;
        const start = y * this.width + 64 * column;
        for (let i = start; i < start + 64; i++) this.cells[i]! &= ~MOVED;
      }
    }
    for (const parity of this.seed & 1 ? [1, 0] : [0, 1]) {
      for (let column = 1; column < chunksAcross - 1; column++) {
        if (((column + (rect.x >> 6)) & 1) !== parity) continue;
        for (let y = rect.height - 65; y >= 64; y--) {
          const row = this.rowIndex(column, y);
          if (isAwake[row >> 6] && this.dropRows[row]) this.dropRow(column, y);
        }
      }
    }
    for (const parity of this.seed & 2 ? [1, 0] : [0, 1]) {
      for (let y = 64 * chunksDown - 65; y >= 64; y--) {
        if ((((y + rect.y) >> 6) & 1) !== parity) continue;
        const isRightward = (seedOfRow(this.seed, rect.y + y) & 1) === 1;
        for (let turn = 1; turn < chunksAcross - 1; turn++) {
          const column = isRightward ? turn : chunksAcross - 1 - turn;
          const row = this.rowIndex(column, y);
          if (isAwake[row >> 6] && this.sweepRows[row]) this.sweepRow(column, y, isRightward);
        }
      }
    }
    this.heat.conduct(isAwake);
    this.pools.level(this.isWet, this.seed >>> 0);
  }

  private wakeRow(column: number, y: number): void {
    if (column >= 1 && column <= this.chunksAcross - 2 && y >= 64 && y < this.rect.height - 64)
      this.nextRows[this.rowIndex(column, y)] = 1;
  }

  private rowIndex(column: number, y: number): number {
    return 64 * ((y >> 6) * this.chunksAcross + column) + (y & 63);
  }

  private at(x: number, y: number): number {
    return this.cells[y * this.width + x]!;
  }

  private put(x: number, y: number, cell: number): void {
    this.cells[y * this.width + x] = cell;
    if (x < this.minX) this.minX = x;
    if (x > this.maxX) this.maxX = x;
    if (y < this.minY) this.minY = y;
    if (y > this.maxY) this.maxY = y;
  }

  private swap(x: number, y: number, toX: number, toY: number, cell: number): void {
    const displaced = this.at(toX, toY);
    this.put(toX, toY, cell | MOVED);
    this.put(x, y, displaced && (displaced & LOOK) | MOVED);
  }

  /** A sideways move, which waits for a cell that has moved already. */
  private shove(x: number, y: number, toX: number, toY: number, cell: number): boolean {
    const isFree = !(this.at(toX, toY) & MOVED);
    if (isFree) this.swap(x, y, toX, toY, cell);
    else this.staysAwake = true;
    return isFree;
  }

  private randomAt(x: number): number {
    return randomOf(this.rowSeed, this.rect.x + x);
  }

  private isOpen(cell: number, x: number, y: number): boolean {
    const mover = cell & 255;
    const target = this.at(x, y) & 255;
    if (this.densities[target]! >= this.densities[mover]!) return false;
    return this.kinds[mover] !== POWDER || this.kinds[target] !== POWDER;
  }

  private beginRow(y: number): void {
    this.rowSeed = seedOfRow(this.seed, this.rect.y + y);
    this.staysAwake = false;
    this.minX = this.minY = 1 << 29;
    this.maxX = this.maxY = -1;
  }

  private endRow(column: number, y: number): void {
    if (this.staysAwake) this.nextRows[this.rowIndex(column, y)] = 1;
    if (this.maxX < 0) return;
    for (let other = (this.minX - 1) >> 6; other <= (this.maxX + 1) >> 6; other++) {
      for (let row = this.minY - 3; row <= this.maxY + 1; row++) {
        const down = (row >> 6) - (y >> 6);
        if (other < 1 || other > this.chunksAcross - 2 || row < 64 || row >= this.rect.height - 64) continue;
        const index = this.rowIndex(other, row);
        this.nextRows[index] = 1;
        if (down === 0) this.sweepRows[index] = 1;
        if (other === column && down <= 0) this.dropRows[index] = 1;
      }
    }
  }

  private dropRow(column: number, y: number): void {
    const [first, last] = [64 * column, 64 * column + 63];
    const chunk = this.rowIndex(column, y) >> 6;
    this.sweepRows[this.rowIndex(column, y)] = 1;
    this.beginRow(y);
    for (let x = first; x <= last; x++) this.react(x, y);
    if (this.windSide > 0) for (let x = last; x >= first; x--) this.blow(x, y);
    if (this.windSide < 0) for (let x = first; x <= last; x++) this.blow(x, y);
    for (let x = first; x <= last && !this.isWet[chunk]; x++)
      this.isWet[chunk] = Number(this.kinds[this.at(x, y) & 255] === LIQUID);
    for (let x = first; x <= last; x++) this.fall(x, y);
    if (this.lifted.length > 0) {
      const isRightward = (this.randomAt(first) & 0x100) !== 0;
      for (const x of isRightward ? this.lifted : this.lifted.reverse())
        this.spill(x, y, isRightward ? 1 : -1);
      this.lifted.length = 0;
    }
    this.endRow(column, y);
  }

  private sweepRow(column: number, y: number, isRightward: boolean): void {
    this.beginRow(y);
    for (let turn = 0; turn < 64; turn++) {
      const x = 64 * column + (isRightward ? turn : 63 - turn);
      const cell = this.at(x, y);
      if (cell & MOVED) continue;
      const kind = this.kinds[cell & 255];
      if (kind === POWDER) this.movePowder(x, y, cell);
      else if (kind === LIQUID) this.moveLiquid(x, y, cell);
      else if (kind === GAS) this.moveGas(x, y, cell);
    }
    this.endRow(column, y);
  }

  private become(x: number, y: number, material: SandMaterial | undefined): void {
    if (!material) return;
    const { id, palette, noise, texture } = material;
    const [worldX, worldY] = [this.rect.x + x, this.rect.y + y];
    const random = randomOf(seedOfRow(~this.seed, worldY), worldX);
    const darken = ((random >>> 16) * (Math.round(noise * 63) + 1)) >>> 16;
    const digit = texture?.at(worldY % texture.length)?.at(worldX % texture[0]!.length);
    const color = digit ? Number.parseInt(digit, 36) : ((random & 0xffff) * palette.length) >>> 16;
    this.put(x, y, id && id | (color << 8) | (darken << 14) | MOVED);
  }

  private react(x: number, y: number): void {
    const cell = this.at(x, y);
    const byPartner = this.rules[cell & 255]!;
    const heat = this.heat.values[y * this.width + x]!;
    if ((heat === 0 ? !this.isActor[cell & 255] : byPartner.length === 0) || cell & MOVED) return;
    let random = mix((this.randomAt(x) + 1) | 0);
    const firstSide = random & 3;
    for (let turn = 0; turn < 5; turn++) {
      const side = turn === 4 ? 4 : (firstSide + turn) & 3;
      const otherX = x + SIDES_X[side]!;
      const otherY = y + SIDES_Y[side]!;
      for (const rule of byPartner[side === 4 ? ALONE : this.at(otherX, otherY) & 255]!) {
        if (heat < rule.minHeat || heat > rule.maxHeat) continue;
        random = mix((random + 1) | 0);
        if (rule.keepsAwake) this.staysAwake = true;
        if (random >>> 8 >= rule.threshold) continue;
        this.become(x, y, rule.becomes);
        this.become(otherX, otherY, rule.partnerBecomes);
        return;
      }
    }
  }

  private blow(x: number, y: number): void {
    const cell = this.at(x, y);
    if ((cell & (FALLING | MOVED)) !== FALLING || this.at(x + this.windSide, y) !== 0) return;
    if (this.randomAt(x) >>> 8 >= this.windChances[cell & 255]!) return;
    this.put(x + this.windSide, y, cell);
    this.put(x, y, 0);
  }

  private fall(x: number, y: number): void {
    const cell = this.at(x, y);
    const kind = this.kinds[cell & 255];
    if (kind === INERT || kind === GAS || cell & MOVED || !this.isOpen(cell, x, y + 1)) return;
    const under = this.at(x, y + 1);
    const underKind = this.kinds[under & 255];
    let ticks = cell & FALLING ? Math.min(255, (cell >>> 24) + 1) : (this.randomAt(x) >>> 4) & 3;
    if (underKind === LIQUID || underKind === POWDER) {
      if (under & MOVED || this.randomAt(x) & 0x80) {
        this.staysAwake = true;
        return;
      }
      ticks = 0;
      if (kind === POWDER) this.lifted.push(x);
    }
    const speed = under === 0 ? Math.min(this.fallSpeeds[cell & 255]!, 1 + (ticks >> 2)) : 1;
    let depth = 1;
    while (depth < speed && this.at(x, y + depth + 1) === 0) depth++;
    const heading = cell & MOVING ? cell & RIGHT : ((this.beat ^ x ^ y) & 1) * RIGHT;
    this.swap(x, y, x, y + depth, (cell & LOOK) | heading | FALLING | (ticks << 24));
  }

  private distanceToPool(x: number, y: number, side: number): number {
    for (let distance = 1; distance <= 28; distance++) {
      const cell = this.at(x + side * distance, y);
      if (cell !== 0) {
        if (this.kinds[cell & 255] === POWDER || this.kinds[cell & 255] === LIQUID) continue;
        break;
      }
      let depth = 1;
      while (depth < 28 && this.at(x + side * distance, y + depth) === 0) depth++;
      if (this.kinds[this.at(x + side * distance, y + depth) & 255] === LIQUID) return distance;
    }
    return 29;
  }

  private spill(x: number, y: number, side: number): void {
    if (this.kinds[this.at(x, y - 1) & 255] !== POWDER) return;
    const ahead = this.distanceToPool(x, y, side);
    const behind = this.distanceToPool(x, y, -side);
    if (Math.min(ahead, behind) > 28) return;
    this.put(x + side * (ahead <= behind ? ahead : -behind), y, this.at(x, y));
    this.put(x, y, 0);
  }

  private canSlide(cell: number, x: number, y: number): boolean {
    for (let depth = 0; depth <= this.steepnesses[cell & 255]!; depth++) {
      if (!this.isOpen(cell, x, y + depth)) return false;
    }
    return true;
  }

  private movePowder(x: number, y: number, cell: number): void {
    const random = this.randomAt(x);
    const heading = cell & MOVING && !this.isOpen(cell, x, y + 1) ? headingOf(cell) : random & 1 ? 1 : -1;
    let rolls = cell >>> 24;
    if (cell & FALLING) rolls = Math.min(rolls, ((random >>> 16) * (this.spreads[cell & 255]! + 1)) >>> 16);
    if (this.canSlide(cell, x + heading, y))
      this.shove(x, y, x + heading, y + 1, running(cell, heading, rolls));
    else if (this.canSlide(cell, x - heading, y))
      this.shove(x, y, x - heading, y + 1, running(cell, -heading, rolls));
    else if (rolls > 0 && this.isOpen(cell, x + heading, y))
      this.shove(x, y, x + heading, y, running(cell, heading, rolls - 1));
    else if (cell & MOVING) this.put(x, y, cell & LOOK);
  }

  private moveLiquid(x: number, y: number, cell: number): void {
    if (cell & MOVING) {
      const turns = cell & FALLING && !this.isOpen(cell, x + headingOf(cell), y);
      const heading = turns ? -headingOf(cell) : headingOf(cell);
      const ticks = cell & FALLING ? 16 : cell >>> 24;
      const ahead = this.at(x + heading, y);
      const isQueued = ahead & RUNNING && headingOf(ahead) === heading;
      if (ticks > 0 && this.isOpen(cell, x + heading, y)) this.run(x, y, cell, heading, ticks);
      else this.put(x, y, ticks > 0 && isQueued ? running(cell, heading, ticks >> 1) : cell & LOOK);
      return;
    }
    const toLeft = this.isDrawn(x, y, cell, -1);
    const toRight = this.isDrawn(x, y, cell, 1);
    if (toLeft || toRight) {
      this.run(x, y, cell, (toLeft && toRight ? this.randomAt(x) & 1 : toRight) ? 1 : -1, 16);
      return;
    }
    const side = this.randomAt(x) & 1 ? 1 : -1;
    if (this.spurt(x, y, cell, side) || this.spurt(x, y, cell, -side)) return;
    let next = cell & LOOK;
    if (this.isOpen(cell, x, y - 1)) {
      const left = this.nearnessOfDrop(x, y, cell, -1);
      const right = this.nearnessOfDrop(x, y, cell, 1);
      next |= Math.max(left, right) << 24;
      const prefersRight = cell >>> 24 ? cell & RIGHT : this.randomAt(x) & 1;
      if (right > left || (right === left && right > 0 && prefersRight)) next |= RIGHT;
    }
    if (next !== cell) this.put(x, y, next);
  }

  private spurt(x: number, y: number, cell: number, side: number): boolean {
    for (let thickness = 1; thickness <= 4; thickness++) {
      const curtain = this.at(x + side * thickness, y);
      if (!isSame(curtain, cell) || !(curtain & FALLING) || !(curtain & MOVED)) return false;
      const toX = x + side * (thickness + 1);
      if (this.at(toX, y) === 0) return this.shove(x, y, toX, y, running(cell, side, 16));
    }
    return false;
  }

  private isDrawn(x: number, y: number, cell: number, side: number): boolean {
    if (!this.isOpen(cell, x + side, y)) return false;
    if (this.isOpen(cell, x + side, y + 1) || isSame(this.at(x, y - 1), cell)) return true;
    return memoryOf(this.at(x + side, y + 1), cell, side) > 0;
  }

  private nearnessOfDrop(x: number, y: number, cell: number, side: number): number {
    if (this.isOpen(cell, x + side, y)) return this.isOpen(cell, x + side, y - 1) ? 255 : 0;
    return Math.max(
      0,
      memoryOf(this.at(x + side, y), cell, side) - Number((Math.max(x, x + side) & 3) === 0),
    );
  }

  private run(x: number, y: number, cell: number, heading: number, ticks: number): void {
    let toX = x;
    let drops = false;
    for (
      let step = 0;
      step < this.spreads[cell & 255]! && !drops && this.isOpen(cell, toX + heading, y);
      step++
    ) {
      toX += heading;
      drops = this.isOpen(cell, toX, y + 1);
    }
    if (!this.shove(x, y, toX, drops ? y + 1 : y, running(cell, heading, drops ? 16 : ticks - 1))) return;
    const behind = this.at(x - heading, y);
    if (!isSame(behind, cell) || behind & (MOVING | MOVED) || memoryOf(behind, cell, -heading) > 0) return;
    if (isSame(this.at(x - heading, y + 1), cell) && this.isOpen(cell, x - heading, y - 1)) {
      this.put(x - heading, y, running(behind, heading, 16));
    }
  }

  private isOpenToGas(cell: number, x: number, y: number): boolean {
    const target = this.at(x, y) & 255;
    const own = this.densities[cell & 255]!;
    const other = this.densities[target]!;
    return target === 0 || (this.kinds[target] === GAS && (own < 1.2 ? other > own : other < own));
  }

  private slant(x: number, y: number, cell: number, side: number, toY: number): boolean {
    if (!this.isOpenToGas(cell, x + side, y) || !this.isOpenToGas(cell, x + side, toY)) return false;
    this.shove(x, y, x + side, toY, running(cell, side, 63));
    return true;
  }

  private moveGas(x: number, y: number, cell: number): void {
    const random = this.randomAt(x);
    const toY = this.densities[cell & 255]! < 1.2 ? y - 1 : y + 1;
    const isCarried = random >>> 8 < this.windChances[cell & 255]!;
    const side = isCarried ? this.windSide : random & 1 ? 1 : -1;
    if ((isCarried || random & 2) && this.slant(x, y, cell, side, toY)) return;
    if (this.isOpenToGas(cell, x, toY)) {
      this.shove(x, y, x, toY, running(cell, side, 63));
      return;
    }
    if (this.slant(x, y, cell, side, toY) || this.slant(x, y, cell, -side, toY)) return;
    if (cell & RUNNING) {
      const [ticks, heading] = [cell >>> 24, headingOf(cell)];
      if (ticks === 0) this.put(x, y, cell & LOOK);
      else if (this.isOpenToGas(cell, x + heading, y))
        this.shove(x, y, x + heading, y, running(cell, heading, ticks - 1));
      else this.put(x, y, running(cell, -heading, ticks >> 1));
    } else if (isSame(this.at(x, 2 * y - toY), cell) && !this.slant(x, y, cell, side, y)) {
      this.slant(x, y, cell, -side, y);
    }
  }

  /** Where the world first differs from this, or undefined. */
  findDifference(world: SandWorld): string | undefined {
    const theirs = new Int32Array(world.readRegion(this.rect).buffer);
    const index = theirs.findIndex((cell, i) => cell !== this.cells[i]);
    if (index < 0) return this.heat.findDifference(world);
    const place = `(${this.rect.x + (index % this.width)}, ${this.rect.y + Math.floor(index / this.width)})`;
    const hex = (cell: number): string => (cell >>> 0).toString(16);
    return `at tick ${world.tickCount}, ${place} is ${hex(theirs[index]!)} and should be ${hex(this.cells[index]!)}`;
  }
}
