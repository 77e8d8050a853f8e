import { Button, NumberField, Select, set } from '@orrery/toolkit/view';
import {
  Download,
  GitBranchPlus,
  Pause,
  Play,
  SkipBack,
  SkipForward,
  StepBack,
  StepForward,
  Trash2,
} from 'lucide-preact';
import type { JSX } from 'preact';
import { SPEEDS } from '../session/playback.js';
import { useSession } from './context.js';

function Branches(): JSX.Element | undefined {
  const session = useSession();
  const { playback } = session;
  const timeline = session.project.value?.timeline;
  if (!timeline) return undefined;
  const { branch, branches } = timeline;
  const select = (name: string): Promise<unknown> => {
    playback.pause();
    return session.perform({ op: 'selectBranch', name });
  };
  return (
    <div class="row branches">
      <Select
        label="Branch"
        value={branch}
        options={branches.map(({ name }) => [name, name])}
        onChange={select}
      />
      <Button
        label="Branch from here"
        icon={GitBranchPlus}
        hidesLabel
        shortcut="N"
        onClick={() => playback.branch()}
      />
      <Button
        label="Delete this branch"
        icon={Trash2}
        hidesLabel
        isDisabled={branches.length < 2}
        onClick={() => playback.deleteBranch(branch)}
      />
      <Button
        label="Export replay"
        icon={Download}
        shortcut="E"
        onClick={() => session.files.download('replay')}
      />
    </div>
  );
}

export function Timeline(): JSX.Element {
  const session = useSession();
  const { playback } = session;
  const project = session.project.value;
  const { tick, isPlaying, speed } = playback;
  const seconds = <span class="muted seconds">{(tick / (project?.tickRate ?? 1)).toFixed(2)} s</span>;
  if (!project?.timeline) {
    return (
      <footer class="timeline">
        {project && (
          <span>
            Tick {tick} {seconds}
          </span>
        )}
        <span class="muted">{project ? 'The host runs this world.' : 'No project is open.'}</span>
      </footer>
    );
  }
  const { start, head, isAtHead, branch, branches } = project.timeline;
  const shareOf = (at: number): number =>
    head.tick > start.tick ? (at - start.tick) / (head.tick - start.tick) : 0;
  const forks = branches.flatMap(({ name, fork }) =>
    fork && [name, fork.branch].includes(branch) ? [{ name, ...fork }] : [],
  );
  return (
    <footer class="timeline">
      <div class="row transport">
        <Button
          label="Go to the start"
          icon={SkipBack}
          hidesLabel
          shortcut="Home"
          isDisabled={tick <= start.tick}
          onClick={() => playback.scrub(start.tick)}
        />
        <Button
          label="Step back"
          icon={StepBack}
          hidesLabel
          shortcut="←"
          isDisabled={tick <= start.tick}
          onClick={() => playback.step(-1)}
        />
        <Button
          label={isPlaying.value ? 'Pause' : 'Play'}
          icon={isPlaying.value ? Pause : Play}
          hidesLabel
          look="primary"
          shortcut="Space"
          onClick={() => playback.toggle()}
        />
        <Button
          label="Step forward"
          icon={StepForward}
          hidesLabel
          shortcut="→"
          onClick={() => playback.step(1)}
        />
        <Button
          label="Go to the end"
          icon={SkipForward}
          hidesLabel
          shortcut="End"
          isDisabled={isAtHead}
          onClick={() => playback.scrub(head.tick)}
        />
      </div>
      <Select
        label="Speed"
        hidesLabel
        value={speed.value}
        options={SPEEDS.map((each) => [each, `${each}×`])}
        onChange={set(speed)}
      />
      <div class={isAtHead ? 'track' : 'track past'} style={{ '--share': shareOf(tick) }}>
        <input
          type="range"
          aria-label="Timeline"
          min={start.tick}
          max={head.tick}
          value={tick}
          disabled={head.tick === start.tick}
          onInput={({ currentTarget }) => playback.scrub(currentTarget.valueAsNumber)}
        />
        {forks.map((fork) => (
          <span
            key={fork.name}
            class="fork"
            style={{ '--share': shareOf(fork.tick) }}
            title={`${fork.name} leaves ${fork.branch} at tick ${fork.tick}`}
          />
        ))}
      </div>
      <div class="row clock">
        <NumberField label="Tick" isWhole value={tick} onChange={(typed) => playback.goTo(typed)} />
        <span class="muted head">of {head.tick}</span>
        {seconds}
      </div>
      <Branches />
    </footer>
  );
}
