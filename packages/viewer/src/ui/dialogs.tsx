import { Button, Facts, set } from '@orrery/toolkit/view';
import { X } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { buildInfo } from '../generated/build-info.js';
import { useSession } from './context.js';
import { listShortcuts } from './shortcuts.js';

function Dialog(props: {
  readonly title: string;
  readonly children: ComponentChildren;
  onClose(): void;
}): JSX.Element {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => element.current!.showModal(), []);
  return (
    <dialog ref={element} aria-label={props.title} onClose={props.onClose}>
      <div class="row">
        <h2 class="spacer">{props.title}</h2>
        <Button label="Close" icon={X} hidesLabel onClick={() => element.current!.close()} />
      </div>
      {props.children}
    </dialog>
  );
}

function About(): JSX.Element {
  const { isInWorker, gpuProblem } = useSession();
  const { commit, versions } = buildInfo;
  const [licences, setLicences] = useState('');
  return (
    <>
      <p class="muted">Simulated worlds that give the same bits on every machine.</p>
      <Facts
        facts={[
          ['Commit', commit],
          ['The world runs', isInWorker ? 'in a worker' : "on the page's thread"],
          gpuProblem.value !== undefined && ['WebGPU', 'not available'],
        ]}
      />
      <div class="columns">
        <Facts facts={Object.entries(versions)} />
      </div>
      <details onToggle={() => import('../generated/licences.js').then((text) => setLicences(text.licences))}>
        <summary class="muted">Licences of the libraries that it includes</summary>
        <pre class="data licences">{licences}</pre>
      </details>
    </>
  );
}

function KeyList({
  title,
  keys,
}: {
  readonly title: string;
  readonly keys: readonly (readonly [string, string])[];
}): JSX.Element {
  return (
    <section>
      <h3>{title}</h3>
      {keys.map(([label, does]) => (
        <p key={does} class="row key">
          <span class="spacer">{does}</span>
          {label.split(' ').map((key) => (
            <kbd key={key}>{key}</kbd>
          ))}
        </p>
      ))}
    </section>
  );
}

export function Dialogs(): JSX.Element | undefined {
  const session = useSession();
  const { dialog, files, parts } = session;
  if (files.question.value) {
    const { branches, answer } = files.question.value;
    const names = new Intl.ListFormat('en-GB').format(branches.map((name) => `"${name}"`));
    return (
      <Dialog key="confirm" title="Save your edits?" onClose={() => answer('keep')}>
        <p>Edits on {names} are in no file that you have downloaded.</p>
        <div class="row answers">
          <Button label="Keep this project" onClick={() => answer('keep')} />
          <Button label="Discard and open" onClick={() => answer('discard')} />
          <Button label="Save and open" look="primary" onClick={() => answer('save')} />
        </div>
      </Dialog>
    );
  }
  return (
    dialog.value && (
      <Dialog
        key={dialog.value}
        title={dialog.value === 'about' ? 'About Orrery' : 'Keyboard shortcuts'}
        onClose={() => set(dialog)(undefined)}
      >
        {dialog.value === 'about' ? (
          <About />
        ) : (
          <div class="keys">
            <KeyList
              title="Time and view"
              keys={listShortcuts(session).map(({ label, does }) => [label, does])}
            />
            <KeyList
              title="Tools"
              keys={parts.value.tools.map(({ shortcut, label }) => [shortcut.toUpperCase(), label])}
            />
          </div>
        )}
      </Dialog>
    )
  );
}
