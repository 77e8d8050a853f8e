import {
  type AtmosWorld,
  type CellRef,
  type ContainerId,
  type GasContainer,
  GasTransfers,
  quantaPerJoule,
  quantaPerMole,
} from '@orrery/api';
import { type Int3, splitOff } from '@orrery/maths';
import { OrreryError } from '@orrery/runtime/engine';
import { MAX_PIECES, type Network, type Piece, type PipeBuild, pieceKeyOf } from './piece.js';
import type { PipeTable } from './pipe-table.js';

/** The most quanta of gas, and of energy, that the gas world lets an edit put into one container. */
const MAX_QUANTA = 2 ** 47;

/** Lays and cuts pieces, and shares the gas out as networks merge and split. */
export class Plumbing {
  readonly #table: PipeTable;
  readonly #world: AtmosWorld;
  readonly #transfers: GasTransfers;

  constructor(table: PipeTable, world: AtmosWorld) {
    this.#table = table;
    this.#world = world;
    this.#transfers = new GasTransfers(world);
  }

  /** New pieces are empty, so the gas of what they join spreads out. */
  lay(layer: string, voxels: readonly Int3[], build: PipeBuild): void {
    const table = this.#table;
    this.#requireRoom(layer, voxels);
    for (const position of voxels) {
      const touching = () => this.#networksAt(layer, position);
      for (const network of touching()) this.gasOf(network);
      // The largest takes the others in, so that few pieces move.
      const [largest, ...others] = touching().sort((a, b) => b.pieces.size - a.pieces.size);
      const gas = largest ? this.gasOf(largest) : this.#world.createContainer({ volume: 1 });
      for (const other of others) {
        const theirs = this.gasOf(other);
        theirs.transferTo(gas);
        theirs.destroy();
        this.#assign([...other.pieces], gas);
      }
      gas.setVolume(table.put(layer, position, build, gas.id).network.millilitres / 1e6);
    }
  }

  /** The piece's share of the gas goes into `cell`, or is removed if that is solid. The rest keeps its pressure. */
  cut(key: string, cell: CellRef | undefined): void {
    const table = this.#table;
    if (!table.pieces.has(key)) return;
    const gas = this.gasOf(table.pieces.get(key)!.network);
    const piece = table.pieces.get(key)!;
    const { network } = piece;
    this.#divide(gas, piece.millilitres / network.millilitres, cell);
    table.remove(piece);
    const neighborsOf = ({ layer, position }: Piece): Piece[] =>
      table.neighborsOf(layer, position).filter((other) => other.network === network);
    for (const pieces of splitOff(neighborsOf(piece), neighborsOf)) {
      const millilitres = pieces.reduce((sum, each) => sum + each.millilitres, 0);
      const own = this.#world.createContainer({ volume: millilitres / 1e6 });
      this.#divide(gas, millilitres / network.millilitres, own.id);
      this.#assign(pieces, own);
    }
    if (network.isAlive) gas.setVolume(network.millilitres / 1e6);
    else gas.destroy();
  }

  /** If the host has destroyed a network's container, its pieces become a new network with an empty one. */
  gasOf(network: Network): GasContainer {
    const existing = this.#world.getContainer(network.container);
    if (existing) return existing;
    const gas = this.#world.createContainer({ volume: network.millilitres / 1e6 });
    this.#assign([...network.pieces], gas);
    return gas;
  }

  #networksAt(layer: string, position: Int3): Network[] {
    const own = this.#table.pieces.get(pieceKeyOf(layer, position)) ?? [];
    return [...new Set([own, this.#table.neighborsOf(layer, position)].flat().map(({ network }) => network))];
  }

  #assign(pieces: readonly Piece[], gas: GasContainer): void {
    for (const piece of pieces) this.#table.put(piece.layer, piece.position, piece, gas.id);
  }

  /** Moves a share of the gas at its own temperature. Where there is no place for it, it is removed. */
  #divide(gas: GasContainer, share: number, place: CellRef | ContainerId | undefined): void {
    const transfers = this.#transfers;
    const target = transfers.open(place);
    const to = target.kind === 'closed' ? undefined : target;
    transfers.move({ from: transfers.open(gas.id), to, moles: gas.totalMoles * share, doesWork: false });
    transfers.commit();
  }

  #requireRoom(layer: string, voxels: readonly Int3[]): void {
    const joined = new Set(voxels.flatMap((position) => this.#networksAt(layer, position)));
    const gases = [...joined].flatMap(({ container }) => this.#world.getContainer(container) ?? []);
    const amount = gases.reduce((sum, { totalMoles }) => sum + totalMoles * quantaPerMole, 0);
    const energy = gases.reduce((sum, gas) => sum + gas.energy * quantaPerJoule, 0);
    const refuse = (problem: string): never => {
      throw new OrreryError('limit-exceeded', 'layPipe', problem);
    };
    if (joined.size > 1 && Math.max(amount, energy) > MAX_QUANTA)
      refuse('the joined network would hold more than a container can. Let some gas out first.');
    if (this.#table.pieces.size + voxels.length > MAX_PIECES)
      refuse(`a station can have at most ${MAX_PIECES} pieces of pipe.`);
  }
}
