import { Button, Select, set } from '@orrery/toolkit/view';
import type { WorkbenchResult } from '@orrery/workbench/core';
import { Boxes, FilePlus } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { useSession } from '../context.js';

export function Gallery(): JSX.Element {
  const session = useSession();
  const { files, description, gpuProblem } = session;
  const [scenes, setScenes] = useState<WorkbenchResult<'listScenes'>['scenes']>([]);
  const { all, levelUses } = session.parts.value;
  const pictures = new Map(all.flatMap(({ thumbnails = {} }) => Object.entries(thumbnails)));
  useEffect(() => {
    void session.read({ op: 'listScenes' }).then((list) => setScenes(list?.scenes ?? []));
  }, [session]);
  return (
    <>
      {gpuProblem.value && <p class="note warning">{gpuProblem.value}</p>}
      <ul class="gallery" aria-label="Built-in scenes">
        {scenes.map(({ name, description: text, needsGpu }) => (
          <li key={name}>
            <button
              type="button"
              aria-label={name}
              aria-description={text}
              aria-current={description.value?.name === name}
              title={needsGpu ? (gpuProblem.value ?? text) : text}
              disabled={needsGpu && gpuProblem.value !== undefined}
              onClick={() => files.openScene(name)}
            >
              <span class="thumbnail">
                {pictures.has(name) ? (
                  <img src={pictures.get(name)} alt="" />
                ) : (
                  <Boxes size={22} aria-hidden />
                )}
              </span>
              <span class="clipped">{name}</span>
            </button>
          </li>
        ))}
      </ul>
      <div class="section">
        <p class="muted">Drop a level, scene, save or replay anywhere to open it.</p>
        <Select
          label="Levels become"
          value={files.levelUse.value}
          options={[['', 'their default'], ...levelUses.map((use) => [use, use] as const)]}
          onChange={set(files.levelUse)}
        />
        {all.some(({ starter }) => starter) && (
          <Button label="New project" icon={FilePlus} onClick={() => files.createProject()} />
        )}
      </div>
    </>
  );
}
