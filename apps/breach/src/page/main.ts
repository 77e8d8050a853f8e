import { createWebSocketTransport, LockstepClient } from '@orrery/lockstep';
import { plantCharge, steer, useDoor } from '../rules/commands.js';
import { type Controls, facingOf } from '../rules/crew.js';
import { game } from '../rules/game.js';
import { findJob } from '../rules/reach.js';
import { registry } from '../rules/registry.js';
import { shift } from '../rules/shift.js';
import { cue, worldOf } from '../rules/world.js';
import { View } from './draw/view.js';
import { onScreenButton, showNotice, updateHud } from './hud.js';
import { Input } from './input.js';
import { readOrders } from './orders.js';
import { NEW_SEAT, type Screen } from './screens.js';
import { SeatMemory } from './seat.js';
import { Sound } from './sound.js';

const room = new URLSearchParams(location.search).get('room') ?? 'station';
const address = `${location.origin.replace(/^http/, 'ws')}/${encodeURIComponent(room)}`;
const seat = new SeatMemory(room);
const transport = createWebSocketTransport(address);
// It tries for longer than its seat is kept, since the shift goes on as long as anyone else is aboard.
const client = new LockstepClient({ game, transport, reconnectSeconds: 600, ...seat.options });
const stack = client.simulation;
const canvas = document.querySelector('canvas')!;
const view = new View(client, canvas, document.querySelector('main')!);
const sound = new Sound();

function sendControls(): Controls {
  const controls = input.read(view.screenPositionOf(client.player));
  if (client.status === 'playing') client.setInput(steer, controls);
  return controls;
}

const input = new Input(canvas, (code) => {
  sound.unlock();
  if (code === 'KeyM') {
    sound.isMuted = !sound.isMuted;
    showNotice(sound.isMuted ? 'Sound off' : 'Sound on');
  }
  if (client.status !== 'playing') return;
  const world = worldOf(stack);
  const member = world.ecs.tryGetEntityByKey(registry.player, client.player!);
  if (member === undefined) return;
  const facing = facingOf(sendControls());
  if (code === 'KeyE' && findJob(world, member, facing)?.kind === 'door') client.send(useDoor);
  if (code === 'KeyQ') client.send(plantCharge);
});

// A hidden tab draws no frames, so it must say now that its keys are up.
addEventListener('blur', sendControls);
// Leaving the page does not give the seat up, since it may be a reload. One that Back revives has lost its socket.
addEventListener('pageshow', ({ persisted }) => persisted && location.reload());

let news: Screen | undefined;
client.onStatus((status) => {
  if (status === 'playing' && seat.note(client)) news = NEW_SEAT;
});
onScreenButton((action) => {
  news = undefined;
  if (action === 'restart') seat.forget();
  if (action !== 'dismiss') location.reload();
});
client.onRefused(({ reason }) => showNotice(reason));

// Each cue arrives once, however often its tick is run again, and is taken back if the prediction was wrong.
const playing = new WeakMap<object, (() => void)[]>();
stack.onEffect(cue, {
  play: (effect) => playing.set(effect, [view.show(effect.payload), sound.play(effect.payload.kind)]),
  cancel(effect) {
    for (const stop of playing.get(effect) ?? []) stop();
  },
});

let lastTime = performance.now();
requestAnimationFrame(function frame(time) {
  requestAnimationFrame(frame);
  const seconds = Math.max(0, time - lastTime) / 1000;
  lastTime = time;
  sendControls();
  client.update(seconds);
  const world = worldOf(stack);
  const state = stack.stateOf(shift);
  const orders = readOrders(world, state);
  const away = new Set(client.players.flatMap(({ player, isConnected }) => (isConnected ? [] : [player])));
  view.draw({
    alpha: client.alpha,
    seconds,
    player: client.player,
    troubledRooms: orders.rooms,
    away,
  });
  updateHud(client, world, state, { orders, away, news });
});
