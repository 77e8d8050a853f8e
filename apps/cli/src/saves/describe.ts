import { formatHash } from '@orrery/maths';
import type { SimulationInfo } from '@orrery/runtime';
import type { Save } from '@orrery/serialization';
import { formatNumber, plain } from '@orrery/toolkit';
import { originOf } from '@orrery/workbench/internal';
import { formatTable, printResult } from '../output.js';

/** A value from a file, as JSON can hold it. Bigints become text, and long typed arrays a description. */
export function toJsonValue(value: unknown): unknown {
  if (typeof value === 'bigint') return String(value);
  if (typeof value !== 'object' || value === null) return value ?? null;
  if (Array.isArray(value)) return value.map(toJsonValue);
  if (!ArrayBuffer.isView(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, toJsonValue(item)]));
  const values = value as Uint8Array;
  return values.length <= 16
    ? Array.from(values, toJsonValue)
    : `${values[Symbol.toStringTag]}(${values.length})`;
}

const describeMember = ({ kind, stateVersion, rulesVersion, tickRate }: SimulationInfo): string =>
  `${kind}, state version ${stateVersion}, rules version ${rulesVersion}, ${tickRate} ticks a second`;

export function describeSave({ info }: Save, asJson: boolean | undefined): void {
  const { kind, tickCount, hash, metadata, ...rest } = info;
  const { game, replay } = info;
  const scene = originOf(info)?.scene;
  const hex = hash === undefined ? null : formatHash(hash);
  const json = { format: kind, tick: tickCount, hash: hex, scene, ...rest, metadata: toJsonValue(metadata) };
  const rows: [string, string | undefined][] = [
    ['format', `${kind}, version ${info.formatVersion}`],
    ['scene', scene],
    ['game', game && `${game.id}, version ${game.version}`],
    ['world', describeMember(info.simulation)],
    ...info.members.map((member): [string, string] => [`  ${member.name}`, describeMember(member)]),
    ['tick', `${replay ? `${formatNumber(replay.startTickCount)} to ` : ''}${formatNumber(tickCount)}`],
    ['commands', replay && formatNumber(replay.commandCount)],
    ['hashes', replay && formatNumber(replay.waypointCount)],
    ['checkpoints', replay && formatNumber(replay.checkpointCount + 1)],
    ['state hash', hex ?? 'none: the run ended in a fault'],
    ['metadata', scene === undefined && metadata !== undefined ? JSON.stringify(json.metadata) : undefined],
  ];
  printResult(asJson, json, () =>
    formatTable(
      rows.flatMap(([label, value]) => (value === undefined ? [] : [[plain(label), plain(value)] as const])),
    ),
  );
}
