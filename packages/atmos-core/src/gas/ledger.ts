import type { Data } from '@orrery/runtime';
import { badCheckpoint, isRecord } from '@orrery/runtime/engine';
import type { Parcel } from './parcel.js';
import type { GasSpec } from './rules.js';

const accounts = [
  'added',
  'removed',
  'vented',
  'cleanedUp',
  'walledIn',
  'condensed',
  'reacted',
  'radiated',
  'outside',
] as const;

export type Account = (typeof accounts)[number];

/** Quanta. Gases go by name, so that the ledger outlives edits of the registry. */
interface Balance {
  readonly amounts: Map<string, bigint>;
  energy: bigint;
}

type Balances = Record<Account, Balance>;

/** These are saved only once they are used, and the first release had neither. */
const isRare = (account: Account): boolean => account === 'radiated' || account === 'outside';

function byAccount<T>(make: (account: Account) => T): Record<Account, T> {
  const result = {} as Record<Account, T>;
  for (const account of accounts) result[account] = make(account);
  return result;
}

function loadBalance(saved: unknown, account: Account): Balance {
  const entry = isRecord(saved) ? saved[account] : undefined;
  if (entry === undefined && isRare(account)) return { amounts: new Map(), energy: 0n };
  const amounts = isRecord(entry) && isRecord(entry.amounts) ? Object.entries(entry.amounts) : undefined;
  const energy = isRecord(entry) ? entry.energy : undefined;
  if (typeof energy !== 'bigint' || !amounts?.every(([, quanta]) => typeof quanta === 'bigint')) {
    throw badCheckpoint(`the ledger's account ${account} is malformed`);
  }
  return { amounts: new Map(amounts as [string, bigint][]), energy };
}

// One booking is below 2^52, so a running sum that is settled past this stays exact.
const SETTLE_ABOVE = 2 ** 52;

/** Everything that has entered or left the world. What it holds is `added` minus every other account. */
export class Ledger {
  readonly #balances: Balances = byAccount(() => ({ amounts: new Map(), energy: 0n }));
  #gases: readonly GasSpec[] = [];
  /** Recent bookings as doubles, because BigInt is slow: energy, then each gas. */
  #recent = byAccount(() => new Float64Array(1));
  #hasRecent = false;
  /** The accounts as last saved, while they have not changed. Most never do. */
  readonly #saved = new Map<Account, Data>();

  static load(saved: unknown): Balances {
    return byAccount((account) => loadBalance(saved, account));
  }

  /** Checks the accounts that differ from these, and returns the function that loads them. */
  planRestore(saved: unknown): () => void {
    const present = this.save() as Record<string, Data>;
    const differs = (account: Account): boolean => !isRecord(saved) || saved[account] !== present[account];
    const loaded = accounts
      .filter(differs)
      .map((account) => ({ account, balance: loadBalance(saved, account) }));
    return () => {
      for (const { account, balance } of loaded) {
        this.#balances[account] = balance;
        this.#saved.delete(account);
      }
    };
  }

  get balances(): Readonly<Balances> {
    this.#settle();
    return this.#balances;
  }

  setGases(gases: readonly GasSpec[]): void {
    this.#settle();
    this.#gases = gases;
    this.#recent = byAccount(() => new Float64Array(1 + gases.length));
  }

  book(account: Account, parcel: Parcel): void {
    this.#addRecent(account, 0, parcel.energy);
    for (let id = 0; id < parcel.amounts.length; id++) this.#addRecent(account, 1 + id, parcel.amounts[id]!);
  }

  bookHeat(account: Account, quanta: number): void {
    this.#addRecent(account, 0, quanta);
  }

  /** Books what a place has lost, or as a negative amount what it has gained. */
  bookLoss(account: Account, before: Parcel, after: Parcel): void {
    for (let row = 0; row <= after.amounts.length; row++)
      this.#addRecent(account, row, -gainOf(row, before, after));
  }

  /** Books a host's edit: whatever rose as added, and whatever fell as removed. */
  bookEdit(before: Parcel, after: Parcel): void {
    for (let row = 0; row <= after.amounts.length; row++) {
      const gain = gainOf(row, before, after);
      this.#addRecent(gain > 0 ? 'added' : 'removed', row, Math.abs(gain));
    }
  }

  /** Row 0 is energy, and row 1 + id a gas. */
  bookRow(account: Account, row: number, quanta: bigint): void {
    if (quanta === 0n) return;
    const balance = this.#balances[account];
    this.#saved.delete(account);
    if (row === 0) {
      balance.energy += quanta;
      return;
    }
    const { name } = this.#gases[row - 1]!;
    const sum = (balance.amounts.get(name) ?? 0n) + quanta;
    if (sum === 0n) balance.amounts.delete(name);
    else balance.amounts.set(name, sum);
  }

  save(): Data {
    const { balances } = this;
    const saved: Record<string, Data> = {};
    for (const account of accounts) {
      const { amounts, energy } = balances[account];
      if (isRare(account) && energy === 0n && amounts.size === 0) continue;
      if (!this.#saved.has(account))
        this.#saved.set(account, { amounts: Object.fromEntries(amounts), energy });
      saved[account] = this.#saved.get(account)!;
    }
    return saved;
  }

  #addRecent(account: Account, row: number, quanta: number): void {
    if (quanta === 0) return;
    const recent = this.#recent[account];
    recent[row]! += quanta;
    this.#hasRecent = true;
    if (Math.abs(recent[row]!) > SETTLE_ABOVE) this.#settle();
  }

  #settle(): void {
    if (!this.#hasRecent) return;
    this.#hasRecent = false;
    for (const account of accounts) {
      const recent = this.#recent[account];
      for (let row = 0; row < recent.length; row++) {
        if (recent[row] !== 0) this.bookRow(account, row, BigInt(recent[row]!));
        recent[row] = 0;
      }
    }
  }
}

function gainOf(row: number, before: Parcel, after: Parcel): number {
  return row === 0 ? after.energy - before.energy : after.amounts[row - 1]! - before.amounts[row - 1]!;
}
