import { advance, createRoot, extend } from '@react-three/fiber';
import { act, createElement, StrictMode } from 'react';
import * as THREE from 'three';
import { expect, onTestFinished, vi } from 'vitest';

extend(THREE);

/** React Three Fiber under StrictMode, with no page and no GPU. Anything logged as an error fails the test. */
export async function createStage() {
  const requests = new Map();
  let [seconds, requestCount] = [0, 0];
  vi.stubGlobal('IS_REACT_ACT_ENVIRONMENT', true);
  vi.stubGlobal(
    'requestAnimationFrame',
    (callback) => requests.set(++requestCount, callback) && requestCount,
  );
  vi.stubGlobal('cancelAnimationFrame', (request) => requests.delete(request));
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  // React Three Fiber warns of its own clock.
  vi.spyOn(console, 'warn').mockImplementation(() => {});
  const scene = new THREE.Scene();
  const root = createRoot({});
  const gl = { render() {}, setSize() {}, setPixelRatio() {} };
  await root.configure({
    gl,
    scene,
    frameloop: 'never',
    dpr: 1,
    size: { width: 1, height: 1, top: 0, left: 0 },
  });
  const show = (element) => act(async () => void root.render(createElement(StrictMode, null, element)));
  onTestFinished(async () => {
    await act(async () => root.unmount());
    const errors = logged.mock.calls;
    logged.mockRestore();
    expect(errors).toEqual([]);
  });
  return {
    scene,
    show,
    /** Runs the page's frames, and the canvas's. */
    async play(frames) {
      for (let left = frames; left > 0; left--) {
        seconds += 1 / 60;
        const due = [...requests.values()];
        requests.clear();
        await act(async () => {
          for (const callback of due) callback(1000 * seconds);
          advance(seconds);
        });
      }
    },
  };
}
