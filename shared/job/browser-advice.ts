/** The engines name the command line's options. Whoever made the job in a form needs to be told of the form's. */
const ADVICE: readonly (readonly [command: string, form: string])[] = [
  ['add --force', 'run the job from the Jobs screen and answer Yes'],
  ['add --plain, or TLS=NO in a WEBUTIL.INI', 'allow that under "More options"'],
  ['name it with --allow', 'use "sitewake sync" in a terminal, with --allow'],
  ['as in --charset windows-1252', 'such as windows-1252, under "More options"'],
  ['pin it: --pin', 'you can trust it in the connection test. Its fingerprint is'],
  ['use --ignore-robots', 'tick "Ignore robots.txt" under "More options"'],
  ['set --max-pages', 'set "Most pages" under "More options"'],
];

export function inBrowserTerms(message: string): string {
  return ADVICE.reduce((text, [command, form]) => text.replace(command, form), message);
}
