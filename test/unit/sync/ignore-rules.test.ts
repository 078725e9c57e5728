import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { readIgnoreRules } from '../../../native-host/sync/scope/ignore-rules.ts';
import { scopeOf } from '../../../native-host/sync/scope/scope.ts';
import { syncJobSchema } from '../../../shared/job/sync-job.ts';
import { splitGlobs } from '../../../shared/text/glob.ts';
import { need } from '../../support/prerequisites.js';
import { scratch } from '../../support/scratch.ts';

function takenBy(rules: object, files = {}) {
  const job = { kind: 'sync', server: { host: 'h' }, local: scratch(files), direction: 'upload', ...rules };
  const scope = scopeOf(v.parse(syncJobSchema, job), new Map());
  return (path: string) => scope.directionOf(path) !== undefined;
}

test.each([
  ['*.log', ['a.log', 'x/.b.log'], ['a.LOG', 'a.logs']],
  ['/drafts', ['drafts', 'drafts/a/b'], ['x/drafts']],
  ['docs/*.pdf', ['docs/a.pdf'], ['docs/x/a.pdf', 'x/docs/a.pdf']],
  ['docs\\*.pdf,./top', ['docs/a.pdf', 'top'], ['x/top']],
  ['*.{gif,jpg,jpeg}; cache/', ['a.gif', 'a.jpeg', 'a.jpg', 'x/cache/y'], ['a.png', 'cache']],
  ['copy (1).txt,#a#,\\!x,v{1..3}', ['copy (1).txt', '#a#', '!x', 'v2'], ['copy 1.txt', 'x', 'v4']],
  ['*.log,!keep.log', ['a.log'], ['keep.log', 'x/keep.log']],
  ['a/*,!a/keep,b,!b/keep', ['a/x', 'b/keep'], ['a/keep', '...']],
  ['caf\u00e9', ['cafe\u0301/menu'], ['cafe']],
])('--exclude %s leaves out %j', (patterns, left, taken) => {
  expect([...left, ...taken].filter(takenBy({ exclude: splitGlobs(patterns) }))).toEqual(taken);
});

test('--include takes exceptions too', () => {
  const names = ['docs/a', 'docs/private/b', 'c'];
  expect(names.filter(takenBy({ include: ['docs', '!private'] }))).toEqual(['docs/a']);
  expect(names.filter(takenBy({ include: ['!private'] }))).toEqual(['docs/a', 'c']);
});

test('an ignore file reads the same however it was saved or typed', () => {
  const typed = '\ufeff# Notes\r\n\r\n  *.psd \t\rdrafts\\old\\\n./top\n\\#a\\ \n\\[1\\]';
  for (const encoding of ['utf8', 'utf16le'] as const) {
    expect(readIgnoreRules(Buffer.from(typed, encoding), 'f')).toEqual([
      '*.psd',
      'drafts/old/',
      '/top',
      '\\#a\\ ',
      '\\[1\\]',
    ]);
  }
  expect(() => readIgnoreRules(Buffer.from('a\ncafé', 'latin1'), 'f')).toThrow('f, line 2');
  expect(() => readIgnoreRules(Buffer.from('*.psd', 'utf16le'), 'f')).toThrow('UTF-8');
});

test('ignore files at several depths leave out what git would', () => {
  need('git');
  const folders = ['', 'a/', 'a/b/', 'a/[x]/', 'b/', 'b/a/'];
  const paths = folders.flatMap((folder) => ['c', 'c.log', 'd.txt'].map((name) => folder + name));
  const body = fc.array(fc.constantFrom('a', 'b', 'c', '*', '**', '*.log', '?.txt', '[a-c]'), {
    minLength: 1,
    maxLength: 3,
  });
  const rule = fc
    .tuple(fc.constantFrom('', '', '!', '/', '!/'), body, fc.constantFrom('', '', '/'))
    .map(([start, parts, end]) => start + parts.join('/') + end);
  const text = fc.array(rule, { maxLength: 3 }).map((rules) => rules.join('\n'));
  const repository = scratch();
  execFileSync('git', ['init', '-q', '--bare', repository]);
  fc.assert(
    fc.property(fc.tuple(text, text, text), (texts) => {
      const rules = Object.fromEntries(
        ['', 'a/', 'a/[x]/'].map((folder, at) => [`${folder}.sitewakeignore`, texts[at]]),
      );
      const tree = scratch({ ...rules, ...Object.fromEntries(paths.map((path) => [path, ''])) });
      const list = ['ls-files', '--others', '--exclude-per-directory=.sitewakeignore'];
      const byGit = execFileSync('git', [`--git-dir=${repository}`, `--work-tree=${tree}`, ...list], { cwd: tree });
      const kept = `${byGit}`.split('\n');
      expect(paths.filter(takenBy({}, rules))).toEqual(paths.filter((path) => kept.includes(path)));
    }),
    { numRuns: 60 },
  );
});
