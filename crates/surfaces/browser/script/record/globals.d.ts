/** JSON text that the pipe can carry. `scripts.rs` declares it around these scripts. */
declare function encode(value: unknown): string;
