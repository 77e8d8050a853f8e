import { Button, SessionContext, set } from '@orrery/toolkit/view';
import {
  FolderDown,
  FolderOpen,
  Info,
  Keyboard,
  Orbit,
  PanelLeft,
  PanelRight,
  Redo2,
  Save,
  Undo2,
} from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Session } from '../session/session.js';
import { useSession } from './context.js';
import { Dialogs } from './dialogs.js';
import { Gallery } from './panels/gallery.js';
import { Inspector } from './panels/inspector.js';
import { Solvers } from './panels/solvers.js';
import { ProjectTree } from './panels/tree.js';
import { Tabs } from './tabs.js';
import { Timeline } from './timeline.js';
import { Workspace } from './workspace.js';

type Sides = Readonly<Record<'left' | 'right', boolean>>;

// Pixels of the viewer's width below which a side panel starts folded.
const ROOM_FOR_ONE = 760;
const ROOM_FOR_BOTH = 1080;

function Header({ sides, setSides }: { readonly sides: Sides; setSides(sides: Sides): void }): JSX.Element {
  const session = useSession();
  const { files, description, dialog, isHosted, playback } = session;
  const { timeline, undo, redo } = session.project.value ?? {};
  const picker = useRef<HTMLInputElement>(null);
  const project = description.value;
  function open({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
    void files.openPicked([...input.files!]);
    // So that choosing the same file again counts as a change.
    input.value = '';
  }
  return (
    <header class="row header">
      <span class="row brand">
        <Orbit size={20} aria-hidden /> Orrery
      </span>
      <h1 class="clipped">{project?.name}</h1>
      <span class="spacer clipped muted" title={project?.description}>
        {project?.description}
      </span>
      {!isHosted && <Button label="Open…" icon={FolderOpen} onClick={() => picker.current!.click()} />}
      <input ref={picker} type="file" multiple hidden onChange={open} />
      <Button
        label="Download save"
        icon={Save}
        isDisabled={!project}
        onClick={() => files.download('save')}
      />
      {timeline && (
        <Button label="Save project" icon={FolderDown} onClick={() => files.download('project')} />
      )}
      <span class="row icons">
        {timeline && (
          <>
            <Button
              label="Undo"
              icon={Undo2}
              hidesLabel
              shortcut="Ctrl+Z"
              isDisabled={!undo}
              onClick={() => playback.go('undo')}
            />
            <Button
              label="Redo"
              icon={Redo2}
              hidesLabel
              shortcut="Ctrl+Shift+Z"
              isDisabled={!redo}
              onClick={() => playback.go('redo')}
            />
          </>
        )}
        <Button
          label="Left panel"
          icon={PanelLeft}
          hidesLabel
          isPressed={sides.left}
          onClick={() => setSides({ ...sides, left: !sides.left })}
        />
        <Button
          label="Right panel"
          icon={PanelRight}
          hidesLabel
          isPressed={sides.right}
          onClick={() => setSides({ ...sides, right: !sides.right })}
        />
        <Button
          label="Keyboard shortcuts"
          icon={Keyboard}
          hidesLabel
          shortcut="?"
          onClick={() => set(dialog)('shortcuts')}
        />
        <Button label="About" icon={Info} hidesLabel onClick={() => set(dialog)('about')} />
      </span>
    </header>
  );
}

function LeftPanel(): JSX.Element {
  const { isHosted } = useSession();
  const tabs = (
    [
      ['scenes', 'Scenes'],
      ['project', 'Project'],
    ] as const
  ).slice(isHosted ? 1 : 0);
  const [tab, setTab] = useState(tabs[0]![0]);
  return (
    <aside class="side left" aria-label="Scenes and project">
      <Tabs label="Left panel" value={tab} tabs={tabs} onChange={setTab} />
      <div key={tab} class="contents" role="tabpanel">
        {tab === 'scenes' ? <Gallery /> : <ProjectTree />}
      </div>
    </aside>
  );
}

function Config(): ComponentChildren {
  const sections = useSession().engines.value.flatMap(({ member, Config: Part }) =>
    Part ? <Part key={member} member={member} /> : [],
  );
  return sections.length > 0 ? sections : <p class="empty">This project has nothing to configure here.</p>;
}

function RightPanel(): JSX.Element {
  const { panel, view, projectId } = useSession();
  const Contents = { view: view?.Settings, inspector: Inspector, config: Config, solvers: Solvers }[
    panel.value
  ];
  return (
    <aside class="side right" aria-label="Details">
      <Tabs
        label="Right panel"
        value={panel.value}
        tabs={[
          ['view', 'View'],
          ['inspector', 'Inspector'],
          ['config', 'Config'],
          ['solvers', 'Solvers'],
        ]}
        onChange={set(panel)}
      />
      <div key={`${projectId.value} ${panel.value}`} class="contents" role="tabpanel">
        {Contents && <Contents />}
      </div>
    </aside>
  );
}

export function App({ session, width }: { readonly session: Session; readonly width: number }): JSX.Element {
  const [sides, setSides] = useState<Sides>({ left: width >= ROOM_FOR_BOTH, right: width >= ROOM_FOR_ONE });
  return (
    <SessionContext.Provider value={session}>
      <Header sides={sides} setSides={setSides} />
      <div class="middle">
        {sides.left && <LeftPanel />}
        <Workspace />
        {sides.right && <RightPanel />}
      </div>
      <Timeline />
      <Dialogs />
    </SessionContext.Provider>
  );
}
