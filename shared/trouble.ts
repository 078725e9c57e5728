import { maskPasswords } from './mask-passwords.ts';
import type { TroubleCode } from './trouble-code.ts';

/** A failure whose message is written for the user: what failed, where, and what to do next. */
export class Trouble extends Error {
  readonly code: TroubleCode;

  constructor(code: TroubleCode, message: string, options?: ErrorOptions) {
    super(maskPasswords(message), options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return maskPasswords(error instanceof Error ? error.message : String(error));
}

/** The code of a Trouble or of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): TroubleCode | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === 'string' ? (code as TroubleCode) : undefined;
}
