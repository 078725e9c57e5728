import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findObstacle } from '../../../shared/obstacles/find-obstacle.ts';
import { forwardTargets } from '../../../shared/obstacles/forward-targets.ts';
import { snapshot } from '../../support/compare.ts';

const URL = 'https://pier.test/jobs';
const page = (html: string, url = URL) => snapshot(html, 'text/html', url);
const judge = (html: string, previous: string, url = URL) =>
  findObstacle(page(html, url), { requestedUrl: URL, previous: page(previous) });

const JOBS = '<p>We are looking for a deckhand who knows the northern sound, for the summer season.'.repeat(9);
const COOKIES = '<div>Cookies let this site remember your language and what lies in your basket.</div>'.repeat(7);
const MENU = ['Tides', 'Ferries', 'Moorings'].map((name) => `<a href="/${name}">${name}</a>`).join(' ');
const LAYOUTS = {
  landmarks: (main: string) => `<title>Pier</title>${COOKIES}<nav>${MENU}</nav><main>${main}</main>`,
  'plain boxes': (main: string) => `<title>Pier</title><div>${MENU}</div><div>${main}</div>${COOKIES}`,
  'a table': (main: string) => `<title>Pier</title><table><tr><td>${MENU}<td>${main}</table>`,
};
const GOOD = `<h1>Vacancies</h1>${JOBS}`;

for (const [name, layout] of Object.entries(LAYOUTS)) {
  test.for([
    ['another heading', '<h1>Huoltokatko</h1><p>Palaamme pian.', 'Huoltokatko · Palaamme pian.'],
    ['its words', '<h1>Vacancies</h1><p>This page is temporarily unavailable.', 'temporarily unavailable'],
    ['a refresh', '<meta http-equiv=refresh content=20><p>Olet jonossa.', 'Olet jonossa.'],
  ])(`in ${name}, a notice is known by %s, and quoted`, ([, notice, quote]) => {
    expect(judge(layout(notice), layout(GOOD))).toMatchObject({
      code: 'error-page',
      message: expect.stringContaining(quote),
    });
  });

  test.for([
    ['an emptied list', '<h1>Vacancies</h1><p>None at present.'],
    ['an emptied list with a count in its heading', '<h1>No vacancies</h1>'],
    ['a rewrite', `<h1>Work with us</h1>${'<p>Send a letter to our office, and tell us what you do best.'.repeat(12)}`],
    ['a banner above the content', `<p>Down for maintenance on Sunday.${GOOD}`],
    ['a new refresh', `<meta http-equiv=refresh content=600>${GOOD}`],
  ])(`in ${name}, %s is a change`, ([, main]) => {
    expect(judge(layout(main), layout(GOOD))).toBeUndefined();
  });
}

test('a wrapper that is named like a margin does not hide the content', () => {
  const wrapped = `<div class="sticky-header"><h1>Vacancies</h1>${JOBS.repeat(6)}</div>`;
  expect(judge('<h1>Huoltokatko</h1>', wrapped)?.code).toBe('error-page');
});

test('a status page may say that something is down', () => {
  const status = (text: string) => `<h1>Status</h1><p>${text}`;
  expect(judge(status('The API is down for maintenance.'), status('All systems are working.'))).toBeUndefined();
});

test('a redirect to the home page is a sign-out, unless the content has moved there', () => {
  const home = `<h1>Pier</h1>${'<p>The harbour welcomes visitors from near and far.'.repeat(99)}`;
  expect(judge(home, GOOD, 'https://pier.test/en/')?.code).toBe('signed-out');
  expect(judge(home + GOOD, GOOD, 'https://pier.test/')).toBeUndefined();
  expect(judge(home, GOOD, 'https://pier.test/work')).toBeUndefined();
});

test('under its own heading, a page may lose any of its paragraphs', () => {
  const paragraphs = fc.array(fc.lorem({ maxCount: 30 }), { minLength: 1 });
  const html = (texts: string[]) => LAYOUTS.landmarks(`<h1>Notices</h1><p>${texts.join('<p>')}`);
  const cases = paragraphs.chain((all) => fc.tuple(fc.constant(all), fc.subarray(all)));
  fc.assert(fc.property(cases, ([all, some]) => judge(html(some), html(all)) === undefined));
});

test.for([
  ['<meta http-equiv=refresh content="0;URL=\'times\'">Moved', ['/times']],
  ['<base href="/en/"><frameset><frame src=menu><frame src=times></frameset>', ['/en/menu', '/en/times']],
  ['<h1>Times</h1><iframe src=times>Your browser has no frames.</iframe>', ['/times']],
  ['<meta http-equiv=refresh content="1800; url=/bye"><p>Balance: 12', []],
  ['<meta http-equiv=refresh content="5; url=?turn=2"><p>Wait', []],
  ['<meta http-equiv=refresh content="0; url=/login">', []],
  ['<noscript><meta http-equiv=refresh content="0; url=/plain"></noscript><p>Open', []],
  ['<p>Open today<iframe src=map></iframe>', []],
  ['<iframe src=count width=0></iframe>', []],
])('%s leads on to %j', ([html, paths]) => {
  expect(forwardTargets(page(html))).toEqual(paths.map((path) => `https://pier.test${path}`));
});
