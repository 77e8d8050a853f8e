import type { LockstepClient } from '@orrery/lockstep';
import { cellsOf, symbolAt } from '../rules/plan.js';
import { registry } from '../rules/registry.js';
import type { ShiftState } from '../rules/shift.js';
import { cellAt, entitiesWith, type World } from '../rules/world.js';
import { suitOf } from './draw/crew.js';
import { type Orders, placeOf } from './orders.js';

const CARGO_COUNT = cellsOf().filter((cell) => 'co'.includes(symbolAt(cell))).length;
const NOTICE_MILLISECONDS = 2500;
const WAITING = { connecting: 'Connecting…', loading: 'Coming aboard…', reconnecting: 'Reconnecting…' };

const byId = (id: string): HTMLElement => document.getElementById(id)!;

function create(tag: string, textContent: string, className = ''): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent, className });
}

/** Writes only what has changed, so that screen readers hear each thing once. */
function write(id: string, text: string): void {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

function fill(id: string, items: HTMLElement[]): void {
  const text = items.map(({ textContent }) => textContent).join('');
  if (byId(id).textContent !== text) byId(id).replaceChildren(...items);
}

function listCrew(world: World, own: number | undefined): HTMLElement[] {
  const { ecs } = world;
  return entitiesWith(world, registry.player).map((member) => {
    const player = ecs.get(member, registry.player);
    const { name, color } = suitOf(player);
    const place =
      ecs.get(member, registry.suit.health) === 0
        ? 'Down!'
        : placeOf(cellAt(ecs.get(member, registry.position)));
    const label = create('b', player === own ? `${name} (you)` : name);
    label.style.color = color;
    const item = create('li', '');
    item.append(create('span', place, 'place'), ' ', label);
    return item;
  });
}

let noticeTimer: ReturnType<typeof setTimeout> | undefined;

export function showNotice(text: string): void {
  write('notice', text);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => write('notice', ''), NOTICE_MILLISECONDS);
}

function showOrders({ headline, isAlarm, tasks }: Omit<Orders, 'rooms'>): void {
  write('headline', headline);
  byId('headline').dataset.alarm = String(isAlarm);
  fill(
    'tasks',
    tasks.map((task) => create('li', task)),
  );
}

export function updateHud(client: LockstepClient, world: World, shift: ShiftState, orders: Orders): void {
  const { status } = client;
  if (status === 'playing') showOrders(orders);
  else if (status !== 'closed') showOrders({ headline: WAITING[status], isAlarm: false, tasks: [] });
  else {
    const tasks = [client.error ? `The reason: ${client.error.detail}` : '', 'Reload the page to try again.'];
    showOrders({ headline: 'Disconnected', isAlarm: true, tasks });
  }
  const integrity = byId('integrity') as HTMLProgressElement;
  integrity.value = shift.integrity;
  integrity.dataset.low = String(shift.integrity < 0.3);
  const aboard = world.ecs.createGroup({ include: [registry.cargo], exclude: [registry.adrift] }).size;
  write('score', `Cargo aboard: ${aboard} of ${CARGO_COUNT}`);
  const crew = listCrew(world, client.player);
  fill('crew', crew);
  const milliseconds = Math.round(1000 * client.roundTripSeconds);
  const link =
    crew.length === 1 ? 'Open this address again to add a player' : `Round trip ${milliseconds} ms`;
  write('link', status === 'playing' ? link : '');
}
