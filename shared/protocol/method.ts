import type * as v from 'valibot';

/** Raised when a change would make one side misread the other. A new method needs no new version. */
export const PROTOCOL_VERSION = 1;

/** Each file in `areas/` exports its `methods`, named `AREA.NAME`, and adds them to this type. */
// biome-ignore lint/suspicious/noEmptyInterface: the areas extend it
export interface MethodTable {}

/** What the host says unasked. The areas extend it too. */
// biome-ignore lint/suspicious/noEmptyInterface: the areas extend it
export interface EventTable {}

export interface MethodDeclaration {
  readonly params: v.GenericSchema;
  readonly result: unknown;
}

/** Declares a method's result, which must be JSON. The extension trusts the host, so it is a type and no more. */
export function resultType<Result = void>(): Result {
  return undefined as Result;
}

export type MethodName = keyof MethodTable;
export type ParamsOf<Name extends MethodName> = v.InferInput<MethodTable[Name]['params']>;
export type CheckedParamsOf<Name extends MethodName> = v.InferOutput<MethodTable[Name]['params']>;
export type ResultOf<Name extends MethodName> = MethodTable[Name]['result'];

export type CallHost = <Name extends MethodName>(method: Name, params: ParamsOf<Name>) => Promise<ResultOf<Name>>;
