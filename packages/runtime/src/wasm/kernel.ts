import { OrreryError } from '../errors.js';
import { Heap } from './heap.js';
import { PAGE_BYTES, type WasmMemory, type WasmModule, wasm } from './platform.js';

export interface KernelInstance<Exports> {
  readonly exports: Exports;
  readonly heap: Heap;
  readonly module: WasmModule;
  /**
   * Gives the memory back, even while the world and its handles are still held. A browser has room for only about
   * 120 memories, whatever their size. So call functions through `exports`, and keep none of them.
   */
  dispose(): void;
}

export interface Kernel<Exports> {
  /** A new instance with a memory of its own. `imports` go by AssemblyScript module name. */
  instantiate(options?: { readonly shared?: boolean; readonly imports?: object }): KernelInstance<Exports>;
  /**
   * The module for a `WorkerPool`, if the kernel has statics. It lacks their first values and the code that sets them up,
   * which would undo the world's own as each worker started.
   */
  compileForWorkers(): WasmModule;
}

const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

// Some engines that games embed have neither atob nor Buffer.
function decodeBase64(text: string): Uint8Array {
  const digits = text.replace(/=+$/, '');
  const bytes = new Uint8Array(Math.floor((digits.length * 3) / 4));
  for (let i = 0; i < bytes.length; i++) {
    const at = Math.floor((i * 4) / 3);
    const pair = (ALPHABET.indexOf(digits[at]!) << 6) | ALPHABET.indexOf(digits[at + 1]!);
    bytes[i] = pair >> (4 - 2 * (i % 3));
  }
  return bytes;
}

// The import entry `env.memory`, up to its limit flags, of which 1 means "has a maximum" and 2 "shared".
const MEMORY_IMPORT = [3, 101, 110, 118, 6, 109, 101, 109, 111, 114, 121, 2, 1];

/** One flag is all that differs in a threaded build, so packages ship a single binary. */
function markMemoryShared(binary: Uint8Array): Uint8Array {
  const start = binary.findIndex((_, at) => MEMORY_IMPORT.every((byte, i) => binary[at + i] === byte));
  return binary.with(start + MEMORY_IMPORT.length - 1, 3);
}

/** The ids of the sections for the start function, the data, and the count of its segments. */
const SET_UP_SECTIONS = [8, 11, 12];
const HEADER_BYTES = 8;

function withoutSetUp(binary: Uint8Array): Uint8Array {
  const kept = binary.slice();
  let length = HEADER_BYTES;
  for (let start = HEADER_BYTES, end = start; start < binary.length; start = end) {
    let size = 0;
    do size += (binary[++end]! & 127) << (7 * (end - start - 1));
    while (binary[end]! > 127);
    end += 1 + size;
    if (SET_UP_SECTIONS.includes(binary[start]!)) continue;
    kept.set(binary.subarray(start, end), length);
    length += end - start;
  }
  return kept.subarray(0, length);
}

function compile(binary: Uint8Array, shared: boolean): WasmModule {
  try {
    return new (wasm().Module)(shared ? markMemoryShared(binary) : binary);
  } catch (cause) {
    const problem =
      "WebAssembly with SIMD is not available here. In a page, the content-security policy must allow 'wasm-unsafe-eval'.";
    throw new OrreryError('unsupported', 'load kernel', problem, { cause });
  }
}

function createMemory(shared: boolean): WasmMemory {
  try {
    return new (wasm().Memory)({ initial: 1, maximum: Heap.MAX_BYTES / PAGE_BYTES, shared });
  } catch (cause) {
    const problem =
      "there is no room for another world's WebAssembly memory. A browser allows about 120 at once: dispose those that are finished.";
    throw new OrreryError('limit-exceeded', 'create world', problem, { cause });
  }
}

function refuseCall(): never {
  throw new OrreryError('disposed', 'call kernel', 'this world has been disposed. Create a new one.');
}

/**
 * Wraps the text that `orrery-build` makes of `kernel/index.ts`. It compiles on first use, synchronously.
 *
 * Any WebAssembly module in base64 that imports `env.memory` will do.
 */
export function defineKernel<Exports>(base64: string): Kernel<Exports> {
  const modules = new Map<boolean, WasmModule>();
  let forWorkers: WasmModule | undefined;
  return {
    compileForWorkers() {
      forWorkers ??= compile(withoutSetUp(decodeBase64(base64)), true);
      return forWorkers;
    },
    instantiate({ shared = false, imports = {} } = {}) {
      const module = modules.get(shared) ?? compile(decodeBase64(base64), shared);
      modules.set(shared, module);
      const heap = new Heap(createMemory(shared));
      // A copy, because the instance's own object is frozen, and each function in it holds the memory.
      const exports = {
        ...new (wasm().Instance)(module, { ...imports, env: { memory: heap.memory } }).exports,
      };
      const dispose = (): void => {
        for (const name of Object.keys(exports)) exports[name] = refuseCall;
        heap.release();
      };
      return { exports: exports as Exports, heap, module, dispose };
    },
  };
}
