// What keeps a world inside its 2 GiB of WebAssembly memory. A loaded chunk takes 16 KiB, or 24 with heat, and a
// stepped one 16 more for its events, so the most in use is about 1.8 GiB.

/** Beyond this, chunks are unloaded whether or not they are idle. No result depends on it. */
export const MAX_LOADED_CHUNKS = 57_344;
/** The most that must be loaded at once: those that one edit writes to, or one tick steps with their neighbours. */
export const MAX_WORKING_CHUNKS = 49_152;
/** The most that one tick steps. */
export const MAX_STEPPED_CHUNKS = 32_768;
