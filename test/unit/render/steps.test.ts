import { expect, test } from 'vitest';
import { parseConfig, writeStanza } from '../../../shared/pluck/config.ts';
import { isSafeToTry, withAction, withOptionalSignIn } from '../../../shared/render/steps/recording.ts';
import { maySubmit, withSecrets } from '../../../shared/render/steps/step.ts';
import { formatStep, parseStep } from '../../../shared/render/steps/syntax.ts';
import { readChangedetection } from '../../../shared/watch/import/changedetection.ts';
import type { ImportedWatch } from '../../../shared/watch/import/convert.ts';
import { readUrlList } from '../../../shared/watch/url-list/read.ts';
import { writeUrlList } from '../../../shared/watch/url-list/write.ts';

const read = (text: string) => readUrlList(text, 'url.list', () => undefined).entries;

test.each([
  ['CLICK  #more ', 'click #more'],
  ['fill input[name="a=]b"][type=text]=x = y', 'fill input[name="a=]b"][type=text] = x = y'],
  ['fill //input[@name="q"] = " two "', 'fill //input[@name="q"] = " two "'],
  ['fill #pw on https://login.test/x = (secret)', 'fill #pw on https://login.test = (secret)'],
  ['Optional press return', 'optional press Enter'],
  ['wait 2', 'wait 2s'],
  ['scroll', 'scroll'],
])('the step %j means %j', (line, meaning) => {
  expect(formatStep(parseStep(line))).toBe(meaning);
});

test.each([
  ['hover #a', /line 2.*one of click, fill/],
  ['fill #pw hunter2', /^(?!.*hunter2).*SELECTOR = TEXT/],
  ['click', /needs a selector/],
  ['click a[', /selector/],
  ['wait 90s', /at most/],
  ['press Hyper', /one of Enter/],
  ['scroll\nRendered = no', /Remove Rendered = no/],
  ['scroll\nBody = q=1', /cannot send a POST/],
])('a list with the step %j is refused with the cause', (line, cause) => {
  expect(() => read(`URL = a.test\nStep = ${line}`)).toThrow(cause);
});

test('what may be a password is never a default, is tied to its origin, and leaves in no export', () => {
  expect(() => read('Step = fill #f2 = hunter2\n\nURL = a.test')).toThrow('every site');
  const lines = ['fill #postcode = AB1', 'fill #user_password = hunter2', 'fill #f2 = hunter3'];
  const [{ watch, secrets }] = read(`URL = https://a.test/\n${lines.map((line) => `Step = ${line}\n`).join('')}`);
  expect(withSecrets(watch.steps, secrets.stepSecrets).map(({ text, origin }) => [text, origin])).toEqual([
    ['AB1', undefined],
    ['hunter2', 'https://a.test'],
    ['hunter3', 'https://a.test'],
  ]);
  const [stanza] = parseConfig(`name a\nurl https://a.test/\n${lines.map((line) => `step ${line}\n`).join('')}`, 'c');
  expect(stanza.steps).toEqual(watch.steps);
  for (const text of [JSON.stringify(watch), writeUrlList([watch]), writeStanza(stanza.target, stanza)]) {
    expect(text).toContain('AB1');
    expect(text).not.toContain('hunter');
  }
  expect(read(writeUrlList([watch]))[0].watch.steps).toEqual(watch.steps);
});

test('changedetection.io’s steps come over paused, and those that cannot are named', () => {
  const browser_steps = [
    ['Goto site'],
    ['Click element if exists', '#accept'],
    ['Enter text in field', '#password', 'hunter2'],
    ['Select by label', 'xpath=//select', 'Yacht'],
    ['Check checkbox', '#all'],
    ['Press Enter'],
    ['Wait for text', '', 'Berths'],
    ['Choose one'],
  ].map(([operation, selector = null, optional_value = null]) => ({ operation, selector, optional_value }));
  const script = { operation: 'Execute JS', selector: '', optional_value: 'login("hunter2")' };
  const watching = {
    a: { url: 'http://a.test/', browser_steps },
    b: { url: 'http://b.test/', browser_steps: [script] },
  };
  const [whole, lossy] = readChangedetection({ watching }, 'url-watches.json') as ImportedWatch[];
  expect(whole.watch.steps.map((step) => formatStep(step, whole.watch.url))).toEqual([
    'optional click #accept',
    'fill #password = (secret)',
    'select xpath://select = Yacht',
    'optional click :is(#all):not(:checked)',
    'press Enter',
    'wait text=Berths',
  ]);
  expect([whole.watch.paused, whole.losses, Object.values(whole.secrets.stepSecrets)]).toEqual([true, [], ['hunter2']]);
  expect(lossy.losses).toEqual(['Its browser step “Execute JS”.']);
  expect([maySubmit(whole.watch.steps), maySubmit(whole.watch.steps.slice(0, 2))]).toEqual([true, false]);
});

test('a recorded sign-in is optional and is tried at once, but an order is not', () => {
  const record = (actions) => actions.reduce((all, action) => withAction(all, action, 'https://a.test'), []);
  const type = (text: string, isPassword: boolean) => ({ step: { action: 'fill', selector: '#f', text }, isPassword });
  const send = [{ step: { action: 'click', selector: '#go' } }, { submitted: 'post' }];
  const signIn = [type('hun', true), type('hunter2', false), ...send];
  expect(record(signIn)[0]).toMatchObject({ isPassword: true, step: { text: 'hunter2', origin: 'https://a.test' } });
  const order = record([...signIn, ...send]);
  expect(withOptionalSignIn(order).map(({ step }) => step.optional)).toEqual([true, true, undefined]);
  expect([isSafeToTry(record(signIn)), isSafeToTry(order)]).toEqual([true, false]);
});
