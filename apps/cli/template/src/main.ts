import { createWebSocketTransport, LockstepClient } from '@orrery/lockstep';
import { WorldView } from '@orrery/view';
import * as THREE from 'three';
import { drive, game, match, shoot, steer } from './game.ts';
import { heightAt } from './level.ts';
import { colorOf, createScene } from './scene.ts';

const room = new URLSearchParams(location.search).get('room') ?? 'island';
const address = `${location.origin.replace('http', 'ws')}/rooms/${encodeURIComponent(room)}`;
const client = new LockstepClient({ game, transport: createWebSocketTransport(address) });
const view = new WorldView(client);
const { scene, refresh, find } = createScene(view);

const held = new Set<string>();
const isDown = (...codes: string[]) => Number(codes.some((code) => held.has(code)));
function sendStick(): void {
  const forward = isDown('KeyW', 'ArrowUp') - isDown('KeyS', 'ArrowDown');
  const right = isDown('KeyD', 'ArrowRight') - isDown('KeyA', 'ArrowLeft');
  client.setInput(steer, { forward, right, jump: isDown('ShiftLeft', 'ShiftRight') > 0 });
}
addEventListener('keydown', ({ code, repeat }) => {
  if (code === 'Space') client.send(shoot);
  if (code === 'KeyE' && !repeat) client.send(drive);
  held.add(code);
});
addEventListener('keyup', ({ code }) => held.delete(code));
addEventListener('blur', () => held.clear());
addEventListener('pagehide', () => client.dispose());

const board = document.querySelector('#scores')!;
function showScores(): void {
  const { players, paint } = client.simulation.stateOf(match);
  const rows = Object.keys(players)
    .map(Number)
    .map((player) => {
      const score = Object.values(paint).filter((painter) => painter === player).length;
      const name = player === client.player ? 'You' : `Player ${player + 1}`;
      return `<div style="color: ${colorOf(player)}">${name}: ${score}</div>`;
    });
  if (client.status === 'playing') board.innerHTML = rows.join('');
  else board.textContent = client.error?.message ?? `${client.status}…`;
}

const camera = new THREE.PerspectiveCamera(55, 1, 0.1, 400);
camera.position.set(0, 20, -30);
camera.lookAt(0, 0, 0);
function chase(deltaSeconds: number): void {
  const me = client.simulation.stateOf(match).players[client.player ?? -1];
  const target = me && find(me.car ?? me.body);
  if (!target) return;
  const ahead = target.getWorldDirection(new THREE.Vector3()).setY(0).normalize();
  const goal = target.position.clone().addScaledVector(ahead, me.car ? -10 : -7.5);
  goal.y = Math.max(target.position.y + 3.5, heightAt(goal.x, goal.z) + 1.5);
  camera.position.lerp(goal, 1 - Math.exp(-6 * deltaSeconds));
  camera.lookAt(target.position.x, target.position.y + 1.5, target.position.z);
}

const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.shadowMap.enabled = true;
document.body.prepend(renderer.domElement);
function resize(): void {
  renderer.setPixelRatio(Math.min(2, devicePixelRatio));
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener('resize', resize);
resize();

const timer = new THREE.Timer();
renderer.setAnimationLoop(() => {
  if (client.isDisposed) return;
  const deltaSeconds = timer.update().getDelta();
  sendStick();
  client.update(deltaSeconds);
  view.update(deltaSeconds);
  refresh();
  chase(deltaSeconds);
  showScores();
  renderer.render(scene, camera);
});
