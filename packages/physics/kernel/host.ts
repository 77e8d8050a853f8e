/** Moves an allocation into a larger, zero-filled one. Pointer 0 just allocates. */
export declare function reallocate(pointer: usize, bytes: usize): usize;

/** Shows `preSolve` to the host's hooks, which may change it. Returns whether the contact stands. */
export declare function askHost(): bool;
