import type { Problem } from '../../shared/job/progress.ts';
import { describeProblem } from '../../shared/job/summary.ts';
import type { Block } from './parse.ts';

interface Failure extends Problem {
  readonly code?: string;
  readonly status?: number;
}

const NO_CONNECTION = 'Unable to establish connection -';
const UNCONNECTED = /^(no-connection|no-tls|clear-password|(bad|untrusted)-certificate)$/;
const NO_FILE = 'Unable to create file on local drive';

/** WebUtil's own words, which scripts look for in the log, by the codes of our failures. */
const WORDS: Readonly<Record<Block['kind'], readonly (readonly [RegExp, string])[]>> = {
  HTTP: [
    [/^(unreachable|unknown-host|reset|timeout|bad-certificate|proxy-refused|gave-up)$/, NO_CONNECTION],
    [/^(404|410)$/, 'Unable to find'],
    [/^(E[A-Z]+|unwritable|local-file)$/, NO_FILE],
  ],
  FTP: [
    [UNCONNECTED, NO_CONNECTION],
    [/^bad-user$/, 'User name incorrect -'],
    [/^bad-password$/, 'Password error -'],
    [/^no-data-channel$/, 'Unable to establish data channel -'],
    [/^not-found$/, 'Unable to find file'],
    [/^(E[A-Z]+|local-file)$/, NO_FILE],
  ],
};

/** WebUtil's message where it had one, then the cause. */
export function failureLine(kind: Block['kind'], failure: Failure): string {
  const words = WORDS[kind].find(([codes]) => codes.test(String(failure.status ?? failure.code)))?.[1] ?? 'Failed:';
  return `${words} ${failure.reason.startsWith(`${failure.item}:`) ? failure.reason : describeProblem(failure)}`;
}

/** The block's other transfers would fail in the same way, and more wrong passwords might lock the account. */
export function isLoginFailure(code = ''): boolean {
  return UNCONNECTED.test(code) || code === 'bad-user' || code === 'bad-password';
}
