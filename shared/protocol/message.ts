import { codeOf } from '../trouble.ts';

export interface Request {
  readonly id: number;
  readonly method: string;
  readonly params: unknown;
}

/** An error has no `id` when the request could not be read. */
export type HostMessage =
  | { readonly id: number; readonly result?: unknown }
  | { readonly id?: number; readonly error: { readonly code: string; readonly message: string } }
  | { readonly event: string; readonly data: unknown };

/** The codes of the link itself. Every other code is that of the Trouble which a method threw. */
const HOST_FAULTS = ['host-missing', 'host-old', 'host-crashed', 'extension-old'] as const;
export type HostFault = (typeof HOST_FAULTS)[number];

export function hostFaultOf(error: unknown): HostFault | undefined {
  return HOST_FAULTS.find((code) => code === codeOf(error));
}
