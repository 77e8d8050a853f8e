import { type Game, mountViewer, type NamedFile, type Viewer, type ViewPlugin } from '@orrery/viewer';

/** What the server wants opened. `orrery view` writes it; a copy of the page on another server has an empty one. */
interface Launch {
  readonly scene?: string;
  readonly files?: readonly { readonly name: string; readonly url: string }[];
  /** The address of a module that exports a `game`, `plugins` to add to the standard ones, or both. */
  readonly game?: string;
}

declare global {
  /** For scripts, and for the browser's console. */
  var viewer: Viewer;
}

async function download(url: string): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

async function start(): Promise<void> {
  const launch: Launch = await (await download('launch.json')).json();
  const scene = new URLSearchParams(location.search).get('scene') ?? launch.scene;
  const { game, plugins }: { game?: Game; plugins?: readonly ViewPlugin[] } = launch.game
    ? await import(new URL(launch.game, location.href).href)
    : {};
  const files: NamedFile[] = await Promise.all(
    (launch.files ?? []).map(async ({ name, url }) => ({
      name,
      bytes: new Uint8Array(await (await download(url)).arrayBuffer()),
    })),
  );
  // Inside another page, it shows the scene that it was asked for, and leaves the keyboard to that page.
  const isEmbedded = window.parent !== window;
  globalThis.viewer = mountViewer(document.body, {
    ...(scene === undefined ? { files } : { scene }),
    game,
    plugins: plugins && [...(await import('@orrery/viewer/standard')).standardPlugins, ...plugins],
    storageKey: isEmbedded ? undefined : (game?.id ?? ''),
    takesFocus: !isEmbedded,
  });
}

start().catch((error) => {
  document.body.textContent = `The viewer could not start: ${error.message}`;
});
