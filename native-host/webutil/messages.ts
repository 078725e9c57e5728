import type { Problem } from '../../shared/job/progress.ts';
import { describeProblem } from '../../shared/job/summary.ts';
import type { IniBlock } from './parse.ts';

const NO_CONNECTION = 'Unable to establish connection -';
const CONNECTION_FAILURES =
  /^(no-(connection|tls|sftp)|clear-password|(bad|untrusted)-certificate|unknown-host-key|host-key-changed|ssh-setting)$/;
const PASSWORD_FAILURES = /^(bad-password|no-password|bad-key)$/;
const NO_FILE = 'Unable to create file on local drive';

/** WebUtil's own words, which scripts look for in the log, by the codes of our failures. */
const LOG_MESSAGES: Readonly<Record<IniBlock['kind'], readonly (readonly [RegExp, string])[]>> = {
  HTTP: [
    [/^(unreachable|unknown-host|reset|timeout|bad-certificate|proxy-refused|gave-up)$/, NO_CONNECTION],
    [/^(404|410)$/, 'Unable to find'],
    [/^(E[A-Z]+|unwritable|local-file)$/, NO_FILE],
  ],
  FTP: [
    [CONNECTION_FAILURES, NO_CONNECTION],
    [/^bad-user$/, 'User name incorrect -'],
    [PASSWORD_FAILURES, 'Password error -'],
    [/^no-data-channel$/, 'Unable to establish data channel -'],
    [/^not-found$/, 'Unable to find file'],
    [/^(E[A-Z]+|local-file)$/, NO_FILE],
  ],
};

/** WebUtil's message where it had one, then the cause. */
export function failureLine(kind: IniBlock['kind'], failure: Problem): string {
  const words =
    LOG_MESSAGES[kind].find(([codes]) => codes.test(String(failure.status ?? failure.code)))?.[1] ?? 'Failed:';
  return `${words} ${failure.reason.startsWith(`${failure.item}:`) ? failure.reason : describeProblem(failure)}`;
}

/** The block's other transfers would fail in the same way, and more wrong passwords might lock the account. */
export function isLoginFailure(code = ''): boolean {
  return CONNECTION_FAILURES.test(code) || code === 'bad-user' || PASSWORD_FAILURES.test(code);
}
