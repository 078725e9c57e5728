import { setFlagsFromString } from 'node:v8';

/**
 * V8's defaults suit a server that runs for days. Most jobs take seconds, and would spend a third of their processor
 * time on compiling: undici's WebAssembly parser, which gets no faster, and deeply inlined code that comes too late.
 */
export function tuneForShortJobs(): void {
  setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=100 --semi-space-growth-factor=16');
}

/** Left to itself, V8 lets the heap grow to four times what is in use before it collects. */
export function limitHeapGrowth(): void {
  setFlagsFromString('--heap-growing-percent=30');
}
