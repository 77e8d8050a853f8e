// An attachment is a collider whose parent carries it. It has its carrier's pose, and its shape stands off from there.
// A solid one also has the carrier's role, velocity and centre of mass, and in the solver its index. So its contacts
// are the carrier's own, and nothing else need know of it. A trigger is static, and is moved by being put there.

import { ACTIVE, ANY_MOTION, AWAKE, HAS_TARGET, INPUTS_CHANGED, TOUCHED, TRIGGER } from '../src/state/codes';
import { updateAabbs } from './broad-phase/aabbs';
import { wake } from './islands';
import { Body, bodies, bodyAt } from './state/body';
import { clock } from './state/clock';
import { List, staticList } from './state/list';

/** Slots, in order. The host keeps the list. */
const attachments = staticList(4);

export function clearAttachments(): void {
  attachments.count = 0;
}

export function listAttachment(slot: i32): void {
  attachments.pushInt(slot);
}

// @inline
function carrierOf(body: Body): Body {
  return bodyAt(body.parent - 1);
}

function follow(slot: i32): void {
  const body = bodyAt(slot);
  const carrier = carrierOf(body);
  body.position.copy(carrier.position);
  body.rotation.copy(carrier.rotation);
  body.angle = carrier.angle;
  body.previousPosition.copy(carrier.previousPosition);
  body.previousRotation.copy(carrier.previousRotation);
  body.movedAt = carrier.movedAt;
  bodies.markChanged(slot);
  if (body.is(TRIGGER)) return;
  if (((body.status | carrier.status) & HAS_TARGET) !== 0) bodies.markChanged(slot, INPUTS_CHANGED);
  body.targetPosition.copy(carrier.targetPosition);
  body.targetRotation.copy(carrier.targetRotation);
  body.linearVelocity.copy(carrier.linearVelocity);
  body.angularVelocity.copy(carrier.angularVelocity);
  body.restSeconds = carrier.restSeconds;
  body.status = carrier.status | (body.status & TOUCHED);
}

/** After the host has changed a carrier or an attachment, so that queries see it at once. */
export function placeAttachment(slot: i32): void {
  follow(slot);
  bodyAt(slot).status |= TOUCHED;
  updateAabbs(slot, true);
}

/** Wakes the carriers whose attachments something has woken, and the other way round. */
export function wakeAttachments(): void {
  for (let isSettled = false; !isSettled; ) {
    isSettled = true;
    for (let i = 0; i < attachments.count; i++) {
      const body = bodyAt(attachments.intAt(i));
      const carrier = carrierOf(body);
      const sharesRole = body.is(ACTIVE) && ((body.flags ^ carrier.flags) & ANY_MOTION) === 0;
      if (!sharesRole || ((body.status ^ carrier.status) & AWAKE) === 0) continue;
      wake(body.isAsleep ? attachments.intAt(i) : body.parent - 1);
      isSettled = false;
    }
  }
}

/** As a step begins: hands on what the host has done to carriers. */
export function startAttachments(): void {
  wakeAttachments();
  for (let i = 0; i < attachments.count; i++) {
    const body = bodyAt(attachments.intAt(i));
    if (!body.is(ACTIVE) || (carrierOf(body).status & (TOUCHED | HAS_TARGET)) === 0) continue;
    follow(attachments.intAt(i));
    body.status |= carrierOf(body).status & TOUCHED;
  }
}

/** Just before the solver. Their own movers then touch nothing, and what becomes of those is thrown away. */
export function lendSolverIndices(): void {
  for (let i = 0; i < attachments.count; i++) {
    const body = bodyAt(attachments.intAt(i));
    if (body.is(ACTIVE) && !body.is(TRIGGER)) body.solverIndex = carrierOf(body).solverIndex;
  }
}

/** After the solver. Adds to `searchers` those that need to look for new pairs. */
export function moveAttachments(searchers: List): void {
  for (let i = 0; i < attachments.count; i++) {
    const slot = attachments.intAt(i);
    const body = bodyAt(slot);
    if (!body.is(ACTIVE) || carrierOf(body).solverIndex === 0) continue;
    follow(slot);
    body.changedAt = clock.step;
    if (updateAabbs(slot, false)) searchers.pushInt(slot);
  }
}
