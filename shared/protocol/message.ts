import { codeOf } from '../trouble.ts';
import type { TroubleCode } from '../trouble-code.ts';

/** An error has no `id` when the request could not be read. */
export type HostMessage =
  | { readonly id: number; readonly result?: unknown }
  | { readonly id?: number; readonly error: { readonly code: TroubleCode; readonly message: string } }
  | { readonly event: string; readonly data: unknown };

/** Failures of the connection to the host. Every other code is that of the Trouble which a method threw. */
const HOST_ERROR_CODES = ['host-missing', 'host-old', 'host-crashed', 'extension-old'] as const;
export type HostErrorCode = (typeof HOST_ERROR_CODES)[number];

export function hostErrorCodeOf(error: unknown): HostErrorCode | undefined {
  return HOST_ERROR_CODES.find((code) => code === codeOf(error));
}

/** Declares the type of a method's result, which must be JSON. The extension trusts the host, so nothing checks it. */
export function resultType<Result = void>(): Result {
  return undefined as Result;
}
