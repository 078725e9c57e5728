import type { CheckedParamsOf, EventTable, MethodName, ResultOf } from '../../shared/protocol/method.ts';

/** The browser at the other end. */
export interface BrowserConnection {
  /** Aborted when it has gone. The process then has under two seconds. */
  readonly signal: AbortSignal;
  emit<Name extends keyof EventTable>(event: Name, data: EventTable[Name]): void;
}

/** The `handle` of `methods/AREA/NAME.ts`, which serves the method `AREA.NAME`. */
export type Handler<Name extends MethodName> = (
  params: CheckedParamsOf<Name>,
  caller: BrowserConnection,
) => ResultOf<Name> | Promise<ResultOf<Name>>;
