/** Declares the type of a method's result, which must be JSON. The extension trusts the host, so nothing checks it. */
export function resultType<Result = void>(): Result {
  return undefined as Result;
}
