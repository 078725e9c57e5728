import { inIniTerms } from '../../shared/job/advice.ts';
import type { LogLine, Problem } from '../../shared/job/progress.ts';
import { describeProblem } from '../../shared/job/summary.ts';
import type { Block } from './parse.ts';

export interface Failure extends Problem {
  readonly code?: string;
  readonly status?: number;
}

const NO_CONNECTION = 'Unable to establish connection -';
const NO_FILE = 'Unable to create file on local drive';

/** WebUtil's own words, which scripts look for in the log, by the codes of our failures. */
const WORDS: Readonly<Record<Block['kind'], readonly (readonly [RegExp, string])[]>> = {
  HTTP: [
    [/^(unreachable|unknown-host|reset|timeout|bad-certificate|proxy-refused|gave-up)$/, NO_CONNECTION],
    [/^(404|410)$/, 'Unable to find'],
    [/^(E[A-Z]+|unwritable|local-file)$/, NO_FILE],
  ],
  FTP: [
    [/^(no-connection|no-tls|bad-certificate)$/, NO_CONNECTION],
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
  return /^(no-connection|no-tls|bad-certificate|bad-user|bad-password)$/.test(code);
}

/** A job's line in WebUtil's words. Undefined for a failure, which is worded from the summary, where it has a code. */
export function reworded(line: LogLine): LogLine | undefined {
  if (line.level === 'warning' ? /^https?:\S+: /.test(line.text) : line.text.startsWith('Failed ')) return undefined;
  return { ...line, text: line.text.replace(/^Not modified:/, 'File not modified, skipping download:') };
}

export function withOwnAdvice(text: string): string {
  return inIniTerms(text).replace(/There is no such file\.$/, "$& A folder's name needs a slash at its end.");
}
