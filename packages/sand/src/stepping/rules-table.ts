import type { Heap } from '@orrery/runtime/engine';
import { NO_MATERIAL, SHADE_MAX } from '../cells/bits.js';
import { heatOf, thermalWordOf } from '../heat/units.js';
import type { Catalog } from '../materials/catalog.js';
import { AIR_DENSITY, type SandMaterial } from '../materials/material.js';
import * as at from './records.js';

const HOTTEST = 32_767;

const kindBits = {
  empty: 0,
  solid: at.KIND_SOLID,
  powder: at.KIND_POWDER,
  liquid: at.KIND_LIQUID,
  gas: at.KIND_GAS,
};

const kindTraits = {
  empty: 0,
  solid: 0,
  powder: at.TRAIT_POWDER,
  liquid: at.TRAIT_LIQUID,
  gas: at.TRAIT_GAS,
};

/** A catalog in the form that the kernel reads. */
export class RulesTable {
  readonly bytes: number;
  readonly hasEvents: boolean;
  readonly #ambient: number;
  readonly #catalog: Catalog;
  /** The indexes of the reactions of each `actor * 256 + partner`, joined, so that equal lists are stored once. */
  readonly #pairs = new Map<number, string>();

  constructor(catalog: Catalog, ambientTemperature: number) {
    this.#ambient = ambientTemperature;
    this.#catalog = catalog;
    for (const [index, { material, touching, chance }] of catalog.reactions.entries()) {
      if (chance === 0) continue;
      const partners = touching === undefined ? [NO_MATERIAL] : catalog.select('', touching);
      for (const actor of catalog.select('', material)) {
        for (const partner of actor === 0 ? [] : partners) {
          const pair = actor * 256 + partner;
          this.#pairs.set(pair, `${this.#pairs.get(pair) ?? ''}${String.fromCharCode(index)}`);
        }
      }
    }
    this.hasEvents = catalog.reactions.some(({ event }) => event !== undefined);
    let bytes = at.RULES_PAIRS + 1024 * catalog.materials.length;
    for (const list of new Set(this.#pairs.values())) bytes += (list.length + 1) * at.REACTION_BYTES;
    for (const { texture } of catalog.materials) bytes += texture?.join('').length ?? 0;
    this.bytes = bytes;
  }

  /** Allocates and fills the table, and returns its address. */
  install(heap: Heap): number {
    const { materials } = this.#catalog;
    const table = heap.allocate(this.bytes);
    let free = table + at.RULES_PAIRS + 1024 * materials.length;
    const { i32, u8 } = heap;
    const densities = materials.filter(({ kind }) => kind !== 'solid').map(({ density }) => density);
    const ranks = [...new Set(densities)].sort((a, b) => a - b);
    for (const material of materials) i32[(table >> 2) + material.id] = traitsOf(material, ranks);
    const loose = materials.filter(({ kind }) => kind === 'powder' || kind === 'liquid');
    for (const material of materials) {
      const thermal = thermalWordOf(material, this.#ambient);
      const record = table + at.RULES_MATERIALS + material.id * at.MATERIAL_BYTES;
      u8[table + at.RULES_SUMMARIES + material.id] =
        summaryOf(material) | (thermal >> 16 ? at.SUMMARY_SOURCE : 0);
      u8[table + at.RULES_KINDS + material.id] =
        kindBits[material.kind] | (material.collision === 'solid' ? at.KIND_BLOCKING : 0);
      u8[table + at.RULES_WEIGHTS + material.id] = traitsOf(material, ranks) & at.TRAIT_WEIGHT;
      i32[((table + at.RULES_THERMAL) >> 2) + material.id] = thermal;
      i32[(record + at.MATERIAL_REACTS_ABOVE) >> 2] = HOTTEST + 1;
      i32[(record + at.MATERIAL_REACTS_BELOW) >> 2] = -HOTTEST - 1;
    }
    i32[(table + at.RULES_MATERIAL_COUNT) >> 2] = materials.length;
    i32[(table + at.RULES_TOP_SPEED) >> 2] = Math.max(1, ...loose.map(({ fallSpeed }) => fallSpeed));

    const lists = new Map<string, number>();
    for (const [pair, list] of this.#pairs) {
      if (!lists.has(list)) {
        lists.set(list, free);
        for (let i = 0; i < list.length; i++)
          this.#writeReaction(heap, free + i * at.REACTION_BYTES, list.charCodeAt(i));
        free += (list.length + 1) * at.REACTION_BYTES;
      }
      i32[((table + at.RULES_PAIRS) >> 2) + pair] = lists.get(list)!;
      for (let i = 0; i < list.length; i++) this.#markActor(heap, table, pair >> 8, list.charCodeAt(i));
    }

    for (const { id, spread, steepness, windage, palette, noise, texture } of materials) {
      const record = table + at.RULES_MATERIALS + id * at.MATERIAL_BYTES;
      i32[(record + at.MATERIAL_SPREAD) >> 2] = spread;
      i32[(record + at.MATERIAL_STEEPNESS) >> 2] = steepness;
      i32[(record + at.MATERIAL_WINDAGE) >> 2] = Math.round(windage * 65536);
      i32[(record + at.MATERIAL_COLORS) >> 2] = palette.length;
      i32[(record + at.MATERIAL_NOISE) >> 2] = Math.round(noise * SHADE_MAX);
      if (!texture) continue;
      i32[(record + at.MATERIAL_TEXTURE) >> 2] = free;
      i32[(record + at.MATERIAL_TEXTURE_WIDTH) >> 2] = texture[0]!.length;
      i32[(record + at.MATERIAL_TEXTURE_HEIGHT) >> 2] = texture.length;
      for (const digit of texture.join('')) u8[free++] = Number.parseInt(digit, 36);
    }
    return table;
  }

  #heatRangeOf(index: number): [min: number, max: number] {
    const { above, below } = this.#catalog.reactions[index]!;
    return [
      above === undefined ? -HOTTEST : heatOf(above, this.#ambient),
      below === undefined ? HOTTEST : heatOf(below, this.#ambient),
    ];
  }

  /** A material that reacts only when it is hot or cold is no actor, so it costs nothing elsewhere. */
  #markActor({ i32, u8 }: Heap, table: number, id: number, index: number): void {
    const [min, max] = this.#heatRangeOf(index);
    const record = table + at.RULES_MATERIALS + id * at.MATERIAL_BYTES;
    const [above, below] = [
      (record + at.MATERIAL_REACTS_ABOVE) >> 2,
      (record + at.MATERIAL_REACTS_BELOW) >> 2,
    ];
    if (min <= 0 && max >= 0) u8[table + at.RULES_SUMMARIES + id]! |= at.SUMMARY_ACTOR;
    if (min > -HOTTEST) i32[above] = Math.min(i32[above]!, min);
    else if (max < HOTTEST) i32[below] = Math.max(i32[below]!, max);
  }

  #writeReaction({ i32, u8 }: Heap, address: number, index: number): void {
    const { chance, becomes, partnerBecomes, keepsAwake, event } = this.#catalog.reactions[index]!;
    const idOf = (name?: string): number => (name === undefined ? NO_MATERIAL : this.#catalog.find(name)!.id);
    i32[(address + at.REACTION_CHANCE) >> 2] = Math.ceil(chance! * 2 ** 24);
    u8[address + at.REACTION_ACTOR_BECOMES] = idOf(becomes);
    u8[address + at.REACTION_PARTNER_BECOMES] = idOf(partnerBecomes);
    u8[address + at.REACTION_KEEPS_AWAKE] = Number(keepsAwake);
    u8[address + at.REACTION_IS_REPORTED] = Number(event !== undefined);
    i32[(address + at.REACTION_INDEX) >> 2] = index;
    const [min, max] = this.#heatRangeOf(index);
    i32[(address + at.REACTION_MIN_HEAT) >> 2] = (min & 0xffff) | (max << 16);
  }
}

function summaryOf({ kind, hangs, fallSpeed, windage }: SandMaterial): number {
  if (kind === 'solid') return hangs ? 0 : at.SUMMARY_FALLS;
  if (kind !== 'powder' && kind !== 'liquid') return 0;
  const flags = (windage > 0 ? at.SUMMARY_WINDY : 0) | (kind === 'liquid' ? at.SUMMARY_LIQUID : 0);
  return at.SUMMARY_LOOSE | flags | (fallSpeed - 1);
}

function traitsOf({ kind, density }: SandMaterial, ranks: readonly number[]): number {
  if (kind === 'solid') return at.TRAIT_WEIGHT;
  return ranks.indexOf(density) | kindTraits[kind] | (density < AIR_DENSITY ? at.TRAIT_RISES : 0);
}
