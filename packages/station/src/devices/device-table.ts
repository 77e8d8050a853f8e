import type { Int3 } from '@orrery/maths';
import type { Block, Data } from '@orrery/runtime';
import {
  type BlockCache,
  type BlockSlot,
  incompatibleCheckpoint,
  isRecord,
  OrreryError,
  type Renames,
  renamed,
  requireInteger,
  requireName,
  requireObject,
  type SavedBlocks,
  show,
  showChoices,
} from '@orrery/runtime/engine';
import { requirePosition } from '../positions.js';
import { requireConnections, type SavedConnections } from './connections.js';
import type { AnyDeviceKind } from './definition.js';
import { requireSettings, requireState, type Settings, type State } from './settings.js';

export const DEVICE_PREFIX = 'device/';

/** All that is saved of a device. It is replaced and never changed, so checkpoints share it. */
export interface DeviceData {
  readonly kind: string;
  /** The tick at which it was added, which tells it from another of the same name. */
  readonly createdAt: number;
  readonly position: Int3;
  readonly ports: SavedConnections;
  readonly settings: Settings;
  readonly state: Readonly<State>;
}

export class DeviceRecord {
  readonly name: string;
  readonly kind: AnyDeviceKind;
  readonly slot: BlockSlot;
  data: DeviceData;
  isAlive: boolean = true;
  isAwake: boolean = false;
  /** A writable copy of the state, kept from tick to tick because copying is slow. */
  draft: State | undefined;

  constructor(name: string, kind: AnyDeviceKind, data: DeviceData, cache: BlockCache) {
    this.name = name;
    this.kind = kind;
    this.data = data;
    this.slot = cache.add(DEVICE_PREFIX + name, () => ({ header: this.data as unknown as Data, fields: {} }));
  }
}

/** A station's devices, each a checkpoint block of its own. */
export class DeviceTable {
  readonly records: Map<string, DeviceRecord> = new Map();
  readonly kinds: ReadonlyMap<string, AnyDeviceKind>;
  /** Rises with every change, restores included. */
  revision: number = 0;
  readonly #cache: BlockCache;
  readonly #onChange: (record: DeviceRecord) => void;

  constructor(kinds: readonly AnyDeviceKind[], cache: BlockCache, onChange: (record: DeviceRecord) => void) {
    this.kinds = new Map(kinds.map((kind) => [kind.name, kind]));
    this.#cache = cache;
    this.#onChange = onChange;
  }

  requireKind(operation: string, name: string): AnyDeviceKind {
    const kind = this.kinds.get(name);
    if (kind) return kind;
    const problem = `there is no kind of device ${show(name)}. The station has ${showChoices(this.kinds.keys())}; pass others in its option devices.`;
    throw new OrreryError('unknown-device', operation, problem);
  }

  require(operation: string, name: string): DeviceRecord {
    const record = this.records.get(name);
    if (record) return record;
    const problem = `there is no device ${show(name)}. It may have been removed or rewound away.`;
    throw new OrreryError('unknown-device', operation, problem);
  }

  /** Adds a device, or replaces its data. */
  put(name: string, data: DeviceData): DeviceRecord {
    let record = this.records.get(name);
    if (record && record.data.kind !== data.kind) this.remove(record);
    if (!record?.isAlive) record = new DeviceRecord(name, this.kinds.get(data.kind)!, data, this.#cache);
    record.data = data;
    record.draft = undefined;
    record.slot.markChanged();
    this.records.set(name, record);
    this.#changed(record);
    return record;
  }

  remove(record: DeviceRecord): void {
    record.isAlive = false;
    record.slot.remove();
    this.records.delete(record.name);
    this.#changed(record);
  }

  /** Takes its changed devices out of `blocks`, checks them, and returns the function that loads them. */
  planRestore(blocks: SavedBlocks): () => void {
    const changes = blocks.takeChanges(DEVICE_PREFIX).map(([key, block]) => ({
      name: key.slice(DEVICE_PREFIX.length),
      block,
      data: block && (blocks.isOwn ? (block.header as unknown as DeviceData) : this.#read(block)),
    }));
    return () => {
      for (const { name, block, data } of changes) {
        if (data) this.put(name, data).slot.adopt(block);
        else if (this.records.has(name)) this.remove(this.records.get(name)!);
      }
    };
  }

  /** Fits a saved device to today's kinds: new settings and state take their defaults, and old ones go. */
  upgrade(block: Block, renames: Renames): Block | undefined {
    const { header } = block;
    if (!block.key.startsWith(DEVICE_PREFIX) || !isRecord(header)) return block;
    const name = renamed(renames, String(header.kind));
    const kind = name === null ? undefined : this.kinds.get(name);
    if (!kind) return name === null ? undefined : block;
    const only = (keys: readonly string[], saved: unknown): object =>
      Object.fromEntries(Object.entries(Object(saved)).filter(([key]) => keys.includes(key)));
    const settings = { ...kind.settings, ...only(Object.keys(kind.settings), header.settings) };
    for (const [key, accepted] of Object.entries(kind.accepts ?? {})) {
      const gasOf = (gas: string): string => renamed(renames, gas) ?? gas;
      if (accepted === 'gas')
        settings[key] = Array.isArray(settings[key]) ? settings[key].map(gasOf) : gasOf(settings[key]);
    }
    const state = { ...kind.start?.(settings), ...Object(header.state) };
    return {
      ...block,
      header: { ...header, kind: name, ports: only(kind.ports, header.ports), settings, state } as Data,
    };
  }

  #read({ key, header }: Block): DeviceData {
    const operation = 'restoreCheckpoint';
    const saved = requireObject(operation, key, header) as unknown as DeviceData;
    const kind = this.kinds.get(requireName(operation, `${key}.kind`, saved.kind));
    if (!kind)
      throw incompatibleCheckpoint(
        `the checkpoint needs the kind of device ${show(saved.kind)}. Pass it in the station's option devices.`,
      );
    const settings = Object.freeze(requireSettings(operation, kind, saved.settings));
    if (Object.keys(settings).length < Object.keys(kind.settings).length)
      throw incompatibleCheckpoint(`${key} lacks some of its kind's settings. Load it with restoreSave.`);
    const state = requireState(operation, saved.state);
    for (const [name, value] of Object.entries(kind.start?.(settings) ?? {}))
      if (typeof state[name] !== typeof value)
        throw incompatibleCheckpoint(
          `${key} lacks its kind's state ${show(name)}. Load it with restoreSave.`,
        );
    return {
      kind: kind.name,
      createdAt: requireInteger(operation, `${key}.createdAt`, saved.createdAt, 0),
      position: Object.freeze(requirePosition(operation, `${key}.position`, saved.position)),
      ports: Object.freeze(requireConnections(operation, kind.ports, saved.ports)),
      settings,
      state,
    };
  }

  #changed(record: DeviceRecord): void {
    this.revision++;
    this.#onChange(record);
  }
}
