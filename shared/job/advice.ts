import { codeOf, messageOf, Trouble } from '../trouble.ts';

/** Where a job was defined: the command line, a form or WEBUTIL.INI. Each spells the options differently. */
export type JobSource = 'command' | 'form' | 'ini';

const FORCE = 'To delete all the same, add --force.';
const DELETE = {
  command: FORCE,
  form: 'To delete all the same, run the job from the Jobs screen and answer Yes.',
  ini: FORCE,
};
const NAME_IT = {
  command: 'To sync it, name it with --allow.',
  form: 'To sync it, use "sitewake sync" in a terminal, with --allow.',
  ini: 'To sync it, give it a TRANSFER of its own.',
};
const SERVE = 'Under sitewake serve, the site works as it did live.';
const ROBOTS = 'If the site is yours or its owner agrees,';

/** By problem code, the option that helps. The mirror and sync engines name only the cause. */
const ADVICE: Readonly<Record<string, Partial<Record<JobSource, string>>>> = {
  'deletes-refused': DELETE,
  stranger: {
    ...DELETE,
    form: `To keep it without being asked, name it in "Leave out" under "More options". ${DELETE.form}`,
  },
  'no-state': {
    ...DELETE,
    command: 'To delete them, --exclude those that must stay and add --force. In CI, keep the state with --state FILE.',
  },
  secret: NAME_IT,
  'outside-link': NAME_IT,
  'not-kept': { command: 'To do without a copy, add --no-trash.' },
  'other-charset': {
    command: "Give the server's charset, as in --charset windows-1252.",
    form: `Give the server's charset, such as windows-1252, under "More options".`,
    ini: "Give the server's charset, as in CHARSET=windows-1252.",
  },
  'clear-password': {
    command: 'To send it in clear, add --plain.',
    form: 'To send it in clear, allow that under "More options".',
    ini: 'To send it in clear, add TLS=NO to the block.',
  },
  'untrusted-certificate': {
    command: 'If its owner confirms that, give it to --pin.',
    form: 'If its owner confirms that, trust it in the connection test.',
    ini: 'If its owner confirms that, add it to the block as PIN=.',
  },
  'unknown-host-key': {
    command: 'If its owner confirms that fingerprint, give it to --pin.',
    form: 'If its owner confirms that fingerprint, trust it in the connection test.',
    ini: 'If its owner confirms that fingerprint, add it to the block as PIN=.',
  },
  'no-password': {
    command: 'Give a key with --identity or SITEWAKE_SSH_KEY, or a password in SITEWAKE_SFTP_PASSWORD.',
    ini: 'Add IDENTITY= or PASSWORD= to the block.',
  },
  robots: {
    command: `${ROBOTS} use --ignore-robots.`,
    form: `${ROBOTS} tick "Ignore robots.txt" under "More options".`,
    ini: `${ROBOTS} use --ignore-robots.`,
  },
  endless: {
    command: 'If it is real, set --max-pages to go further.',
    form: 'If it is real, set "Most pages" under "More options" to go further.',
    ini: 'If it is real, use "sitewake mirror" with --max-pages to go further.',
  },
  'not-the-page': {
    command: 'If this is the page now, run again with --accept.',
    form: 'If the site is meant to look so, choose "This is the page now".',
    ini: 'If this is the page now, use "sitewake mirror" with --accept.',
  },
  action: {
    command: 'To fetch one that is harmless, name it with --follow.',
    form: 'To fetch one that is harmless, click Include beside it under "Left out".',
    ini: 'To fetch one that is harmless, use "sitewake mirror" with --follow.',
  },
  'needs-drawing': {
    command: "To run the site's scripts with your login, add --render always.",
    form: `To run the site's scripts with your login, tick "Draw every page" under "More options".`,
    ini: `To run the site's scripts with your login, use "sitewake mirror" with --render always.`,
  },
  'scripts-removed': { command: SERVE, form: 'With Open, the site works as it did live.', ini: SERVE },
  password: {
    command: 'Give one with --user NAME:PASSWORD.',
    form: "Give one in the job's settings.",
    ini: 'Put one in the URL, as in user:password@host.',
  },
  'login-needed': {
    command: 'Sign in and update it from the browser, or give --cookies.',
    form: 'Sign in, and update it with "Use my login".',
    ini: 'Sign in and update it from the browser.',
  },
};

export function withAdvice(cause: string, code: string, source: JobSource = 'command'): string {
  const advice = ADVICE[code]?.[source];
  return advice ? `${cause} ${advice}` : cause;
}

export function errorWithAdvice(error: unknown, source?: JobSource): unknown {
  const code = codeOf(error) ?? '';
  return code in ADVICE ? new Trouble(code, withAdvice(messageOf(error), code, source), { cause: error }) : error;
}
