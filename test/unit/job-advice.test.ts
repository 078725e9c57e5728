import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ADVICE, inBrowserTerms, inIniTerms } from '../../shared/job/advice.ts';

const engines = ['native-host/sync', 'native-host/ftp', 'native-host/mirror', 'shared/crawl']
  .map((folder) => join(import.meta.dirname, '../..', folder))
  .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
  .filter((path) => path.endsWith('.ts'))
  .flatMap((path) => readFileSync(path, 'utf8').split('\n'))
  .filter((line) => !/^\s*(\/\/|\/?\*)/.test(line));

test('the phrases that are reworded are those in which the engines advise an option', () => {
  const phrases = Object.keys(ADVICE);
  const advising = engines.filter((line) => / --[a-z]{3}/.test(line));
  expect(phrases.filter((phrase) => !advising.some((line) => line.includes(phrase)))).toEqual([]);
  expect(advising.filter((line) => !phrases.some((phrase) => line.includes(phrase)))).toEqual([]);
});

test('each door gets its own words, and an option that `run` has too stays', () => {
  expect(inIniTerms('If so, pin it: --pin 0AF3, and add --force.')).toBe('If so, pin it: PIN=0AF3, and add --force.');
  expect(inBrowserTerms('To delete it, add --force.')).toBe(
    'To delete it, run the job from the Jobs screen and answer Yes.',
  );
});
