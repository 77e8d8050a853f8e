/** Moves an allocation into a larger, zero-filled one. Pointer 0 just allocates. */
export declare function reallocate(pointer: usize, bytes: usize): usize;

/** Shows `preSolve` to the host's hooks, which may change it. Returns whether the contact stands. */
export declare function askHost(): bool;

/** Has the world's threads call `runJob` for each of `count` jobs, and returns when all are done. */
export declare function runJobs(work: u32, count: i32): void;
