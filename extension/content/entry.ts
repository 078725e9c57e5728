/** Lets the background call `run` with an input, which a script that is injected as a file cannot be given. */
export function exposeToBackground<Input>(name: string, run: (input: Input) => void): void {
  Reflect.set(globalThis, `sitewake ${name}`, run);
}
