import { Button, set } from '@orrery/toolkit/view';
import { CircleAlert, History, Info, LoaderCircle, Maximize, X } from 'lucide-preact';
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { useSession } from './context.js';
import { Drawer } from './drawer.js';
import { LegendCard } from './legend.js';

function ViewBar(): JSX.Element {
  const session = useSession();
  const { view } = session;
  return (
    <div class="row view-bar">
      <fieldset class="segments" aria-label="View" hidden={!view}>
        {session.views.value.map(({ id, label, icon }, index) => (
          <Button
            key={id}
            label={label}
            icon={icon}
            look="plain"
            shortcut={String(index + 1)}
            isPressed={id === view?.id}
            onClick={() => set(session.viewId)(id)}
          />
        ))}
      </fieldset>
      {view?.Controls && <view.Controls />}
      <span class="spacer" />
      {view && (
        <Button
          label={view.id === 'slice' ? 'Fit plane' : 'Fit'}
          icon={Maximize}
          look="plain"
          shortcut="F"
          onClick={() => session.display.fit()}
        />
      )}
    </div>
  );
}

function Tools(): JSX.Element | undefined {
  const session = useSession();
  const { tool } = session;
  return (
    tool && (
      <div class="tools">
        <div class="card rail" role="toolbar" aria-label="Tools" aria-orientation="vertical">
          {session.tools.value.map(({ id, label, icon, shortcut }) => (
            <Button
              key={id}
              label={label}
              icon={icon}
              hidesLabel
              shortcut={shortcut.toUpperCase()}
              isPressed={id === tool.id}
              onClick={() => set(session.toolId)(id)}
            />
          ))}
        </div>
        <section class="card options" aria-label="Tool options">
          <p>
            <b>{tool.label}</b> <span class="muted">{tool.hint()}</span>
          </p>
          {tool.Options && (
            <div class="row wrapping">
              <tool.Options />
            </div>
          )}
        </section>
      </div>
    )
  );
}

function Legends(): JSX.Element {
  return (
    <div class="legends">
      {useSession()
        .view?.legends?.()
        .map((legend, index) => (
          <LegendCard key={legend.title} legend={legend} startsOpen={index === 0} />
        ))}
    </div>
  );
}

function Notices(): JSX.Element {
  const session = useSession();
  const { messages, files, project, playback } = session;
  const notice = messages.notice.value;
  const { fault, timeline } = project.value ?? {};
  return (
    <div class="notices">
      {files.opening.value !== undefined && (
        <p class="card row" role="status">
          <LoaderCircle size={16} class="spinning" aria-hidden />{' '}
          <span class="clipped">Opening {files.opening.value}…</span>
        </p>
      )}
      {notice && (
        <div class={`card row notice ${notice.level}`} role={notice.level === 'info' ? 'status' : 'alert'}>
          {notice.level === 'info' ? <Info size={16} aria-hidden /> : <CircleAlert size={16} aria-hidden />}
          <p>{notice.message}</p>
          <Button label="Dismiss" icon={X} hidesLabel onClick={() => messages.dismiss()} />
        </div>
      )}
      {fault !== undefined && (
        <div class="card row notice error">
          <p>A tick failed part-way.</p>
          {timeline && (
            <Button
              label={`Back to tick ${timeline.head.tick}`}
              onClick={() => session.perform({ op: 'returnToHead' }).then(() => messages.dismiss())}
            />
          )}
        </div>
      )}
      {timeline?.isAtHead === false && !notice && !playback.isPlaying.value && (
        <p class="card row warning">
          <History size={14} aria-hidden /> In the past. Edits start a branch.
        </p>
      )}
    </div>
  );
}

function Canvases(): JSX.Element {
  const session = useSession();
  const { view } = session;
  // A view is mounted when it is first chosen, and then keeps its camera and its uploads.
  const visited = useRef(new Set<string | undefined>()).current.add(view?.id);
  const isBlank = !view && session.description.value !== undefined;
  return (
    <>
      {session.parts.value.views
        .filter(({ id }) => visited.has(id))
        .map(({ id, Canvas }) => (
          <div
            key={id}
            class={session.tool?.id === 'inspect' ? 'canvas' : 'canvas editing'}
            hidden={id !== view?.id}
          >
            <Canvas />
          </div>
        ))}
      {isBlank && (
        <p class="absence">This project has nothing to draw. Its members are in the project tree.</p>
      )}
    </>
  );
}

/** The middle of the page: the view, with everything that floats over it. */
export function Workspace(): JSX.Element {
  const { view } = useSession();
  return (
    <main class="workspace">
      <ViewBar />
      <div class="stage">
        <Canvases />
        <Tools />
        <Legends />
        {view?.Readout && <view.Readout />}
        <Notices />
      </div>
      <Drawer />
    </main>
  );
}
