/** Moves an allocation into a larger, zero-filled one. Pointer 0 just allocates. */
export declare function reallocate(pointer: usize, bytes: usize): usize;
