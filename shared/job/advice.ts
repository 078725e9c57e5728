/** Where a job was made, if not on the command line. */
type Door = 'form' | 'ini';

/**
 * The engines advise the command line's options, which a form and a WEBUTIL.INI spell in other ways. A test holds
 * each phrase to the engines' source, and fails when they advise an option that is missing here.
 */
export const ADVICE: Readonly<Record<string, Partial<Record<Door, string>>>> = {
  'add --force': { form: 'run the job from the Jobs screen and answer Yes' },
  'add --plain, or TLS=NO in a WEBUTIL.INI': {
    form: 'allow that under "More options"',
    ini: 'add TLS=NO to the block',
  },
  'name it with --allow': {
    form: 'use "sitewake sync" in a terminal, with --allow',
    ini: 'give it a TRANSFER of its own',
  },
  'as in --charset windows-1252': {
    form: 'such as windows-1252, under "More options"',
    ini: 'as in CHARSET=windows-1252',
  },
  'pin it: --pin ': {
    form: 'you can trust it in the connection test. Its fingerprint is ',
    ini: 'pin it: PIN=',
  },
  'use --ignore-robots': { form: 'tick "Ignore robots.txt" under "More options"' },
  'set --max-pages': {
    form: 'set "Most pages" under "More options"',
    ini: 'use "sitewake mirror" with --max-pages',
  },
  ', or give --cookies': { form: ', with "Use my login"', ini: '' },
};

function inTermsOf(door: Door): (message: string) => string {
  return (message) =>
    Object.entries(ADVICE).reduce((text, [phrase, words]) => text.replace(phrase, words[door] ?? phrase), message);
}

export const inBrowserTerms = inTermsOf('form');
export const inIniTerms = inTermsOf('ini');
