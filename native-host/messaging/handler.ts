import type { CheckedParamsOf, EventTable, MethodName, ResultOf } from '../../shared/protocol/method.ts';

export interface BrowserConnection {
  /** Aborted when the browser disconnects. The process then has under two seconds left. */
  readonly signal: AbortSignal;
  emit<Name extends keyof EventTable>(event: Name, data: EventTable[Name]): void;
}

/** The `handlers` of `methods/AREA.ts`: one for each method that the protocol declares as `AREA.NAME`. */
export type AreaHandlers<Area extends string> = {
  readonly [Name in Extract<MethodName, `${Area}.${string}`>]: (
    params: CheckedParamsOf<Name>,
    browser: BrowserConnection,
  ) => ResultOf<Name> | Promise<ResultOf<Name>>;
};
