import { Button, set } from '@orrery/toolkit/view';
import { ChevronDown, ChevronUp } from 'lucide-preact';
import type { JSX } from 'preact';
import { useSession } from './context.js';
import { ProbePlots } from './panels/probe-plots.js';
import { Tabs } from './tabs.js';

function MessageList(): JSX.Element {
  const messages = useSession().messages.all.value;
  // The box is laid out from its end, which keeps the newest message in sight.
  return (
    <div class="messages" role="log" aria-label="Messages">
      <ul>
        {messages.map(({ sequence, time, level, message }) => (
          <li key={sequence} class={level}>
            <time class="muted">{new Date(time).toTimeString().slice(0, 8)}</time>
            <span>{level === 'info' ? message : `${level}: ${message}`}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}

function ProblemCount(): JSX.Element | null {
  const count = useSession().messages.all.value.filter(({ level }) => level !== 'info').length;
  return count > 0 ? (
    <span class="badge" title="Warnings and errors">
      {count}
    </span>
  ) : null;
}

/** The probes and the messages, under the view. */
export function Drawer(): JSX.Element {
  const session = useSession();
  const { drawer } = session;
  const open = drawer.value;
  return (
    <section class="drawer" aria-label="Probes and messages">
      <div class="row">
        <Tabs
          label="Under the view"
          value={open}
          tabs={[
            ['probes', 'Probes'],
            [
              'messages',
              <>
                Messages <ProblemCount />
              </>,
            ],
          ]}
          onChange={(tab) => set(drawer)(tab === open ? undefined : tab)}
        />
        <span class="spacer clipped muted hint">{session.view?.hint}</span>
        <Button
          label={open ? 'Fold this panel' : 'Unfold this panel'}
          icon={open ? ChevronDown : ChevronUp}
          hidesLabel
          onClick={() => set(drawer)(open ? undefined : 'probes')}
        />
      </div>
      {open && (
        <div class="contents" role="tabpanel">
          {open === 'probes' ? <ProbePlots /> : <MessageList />}
        </div>
      )}
    </section>
  );
}
