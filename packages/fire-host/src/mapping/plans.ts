import {
  type FireChange,
  FireField,
  type FireGrid,
  type MaterialSchema,
  PackedCell,
} from '@orrery/fire-core';
import { beats, type Claim } from './sources.js';

/** What the sources make of one cell. */
export interface CellPlan {
  readonly owner: Claim;
  readonly water: number;
  readonly contamination: number;
}

export function withClaim(plan: CellPlan | undefined, claim: Claim): CellPlan {
  return {
    owner: plan && !beats(claim, plan.owner) ? plan.owner : claim,
    water: Math.max(plan?.water ?? 0, claim.water),
    contamination: Math.max(plan?.contamination ?? 0, claim.contamination),
  };
}

/** The parts of a change that are not in the packed cell. */
export function identityOf(cell: number, { owner, contamination }: CellPlan): FireChange {
  return {
    cell,
    material: owner.profile.name,
    burnCapacity: owner.fuel,
    contaminate: contamination,
    targetId: owner.targetId,
  };
}

function changeFor(cell: number, plan: CellPlan): FireChange {
  const { fuel, flammability, profile } = plan.owner;
  const { terrain, heatLoss } = profile;
  const packedCell = PackedCell.pack({ fuel, flammability, water: plan.water, terrain, heatLoss });
  return { ...identityOf(cell, plan), packedCell };
}

/** The plans of a whole grid. A source's cells share one plan, so a landscape costs by its sources. */
export class PlanGrid {
  /** Cells that a source covers. */
  readonly coveredCount: number = 0;
  readonly #grid: FireGrid;
  readonly #plans: (CellPlan | undefined)[] = [undefined];
  /** By cell: its place in `#plans`. */
  readonly #places: Uint32Array;

  constructor(grid: FireGrid, claims: readonly Claim[]) {
    this.#grid = grid;
    this.#places = new Uint32Array(grid.cellCount);
    for (const claim of claims) {
      const successors = new Map<number, number>();
      for (const cell of grid.cellsIn(claim.source.footprint)) {
        const old = this.#places[cell]!;
        if (old === 0) this.coveredCount++;
        if (!successors.has(old))
          successors.set(old, this.#plans.push(withClaim(this.#plans[old], claim)) - 1);
        this.#places[cell] = successors.get(old)!;
      }
    }
  }

  planAt(cell: number): CellPlan | undefined {
    return this.#plans[this.#places[cell]!];
  }

  listChanges(): FireChange[] {
    const changes: FireChange[] = [];
    for (let cell = 0; cell < this.#grid.cellCount; cell++) {
      const plan = this.planAt(cell);
      if (plan) changes.push(changeFor(cell, plan));
    }
    return changes;
  }

  /** The same as making those changes to open air. Each distinct one is made once, to a cell that is then copied. */
  createField(materials: MaterialSchema): FireField {
    const field = FireField.create(this.#grid.size);
    const samples = new Map<string, FireField>();
    const sampleOfPlan = this.#plans.map((plan) => {
      if (!plan) return undefined;
      const { owner, water, contamination } = plan;
      const key = `${owner.fuel} ${owner.flammability} ${water} ${contamination} ${owner.profile.name}`;
      if (!samples.has(key)) {
        samples.set(key, FireField.create({ x: 1, y: 1, z: 1 }));
        FireField.edit(samples.get(key)!, [changeFor(0, plan)], materials);
      }
      return samples.get(key);
    });
    this.#places.forEach((place, cell) => {
      const sample = sampleOfPlan[place];
      if (!sample) return;
      field.cells[cell] = sample.cells[0]!;
      field.materials[cell] = sample.materials[0]!;
      field.targetIds[cell] = this.#plans[place]!.owner.targetId;
    });
    return field;
  }
}
