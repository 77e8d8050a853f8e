import type { LockstepClient } from '@orrery/lockstep';
import { cellsOf, symbolAt } from '../rules/plan.js';
import { registry } from '../rules/registry.js';
import type { ShiftState } from '../rules/shift.js';
import { cellAt, entitiesWith, type World } from '../rules/world.js';
import { suitOf } from './draw/crew.js';
import { type Orders, placeOf } from './orders.js';
import { connectionScreen, resultScreen, type Screen } from './screens.js';

const CARGO_COUNT = cellsOf().filter((cell) => 'co'.includes(symbolAt(cell))).length;
const NOTICE_MILLISECONDS = 2500;
const WAITING = {
  connecting: 'Connecting…',
  loading: 'Coming aboard…',
  reconnecting: 'Reconnecting…',
  closed: 'Disconnected',
};
/** As many as fit above the station. */
const MAX_TASKS = 6;

interface Moment {
  readonly orders: Orders;
  /** The players whose connection is down. */
  readonly away: ReadonlySet<number>;
  /** What the player has yet to acknowledge. */
  readonly news: Screen | undefined;
}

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

function listCrew(world: World, own: number | undefined, away: ReadonlySet<number>): HTMLElement[] {
  const { ecs } = world;
  return entitiesWith(world, registry.player).map((member) => {
    const player = ecs.get(member, registry.player);
    const { name, color } = suitOf(player);
    const isDown = ecs.get(member, registry.suit.health) === 0;
    const whereabouts = isDown ? 'Down!' : placeOf(cellAt(ecs.get(member, registry.position)));
    const place = away.has(player) ? 'Away' : whereabouts;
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
  const more = `…and ${tasks.length - MAX_TASKS + 1} more`;
  const shown = tasks.length > MAX_TASKS ? [...tasks.slice(0, MAX_TASKS - 1), more] : tasks;
  fill(
    'tasks',
    shown.map((task) => create('li', task)),
  );
}

function showScreen(screen: Screen | undefined): void {
  const button = byId('screen-button');
  const isNewButton = screen?.button !== undefined && (button.hidden || byId('screen').hidden);
  byId('screen').hidden = !screen;
  if (!screen) return;
  const [label = '', action = ''] = screen.button ?? [];
  byId('screen').dataset.tone = screen.tone;
  write('screen-title', screen.title);
  write('screen-text', screen.text);
  write('screen-footnote', screen.footnote ?? '');
  write('screen-button', label);
  button.hidden = !screen.button;
  button.dataset.action = action;
  if (isNewButton) button.focus();
}

export function onScreenButton(listener: (action: NonNullable<Screen['button']>[1]) => void): void {
  const button = byId('screen-button');
  button.addEventListener('click', () => listener(button.dataset.action as never));
}

export function updateHud(
  client: LockstepClient,
  world: World,
  shift: ShiftState,
  { orders, away, news }: Moment,
): void {
  const { status } = client;
  showOrders(
    status === 'playing' ? orders : { headline: WAITING[status], isAlarm: status === 'closed', tasks: [] },
  );
  const integrity = byId('integrity') as HTMLProgressElement;
  integrity.value = shift.integrity;
  integrity.dataset.low = String(shift.integrity < 0.3);
  const aboard = world.ecs.createGroup({ include: [registry.cargo], exclude: [registry.adrift] }).size;
  const cargo = `${aboard} of ${CARGO_COUNT}`;
  write('score', `Cargo aboard: ${cargo}`);
  showScreen(connectionScreen(client) ?? news ?? resultScreen(shift, cargo));
  const crew = listCrew(world, client.player, away);
  fill('crew', crew);
  const milliseconds = Math.round(1000 * client.roundTripSeconds);
  const link =
    crew.length === 1 ? 'Open this address again to add a player' : `Round trip ${milliseconds} ms`;
  write('link', status === 'playing' ? link : '');
}
