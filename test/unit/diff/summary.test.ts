import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { summarize } from '../../../shared/diff/show/summary.ts';
import { compare } from '../../support/compare.ts';

test('a summary names the first change and counts the rest', () => {
  expect(summarize(compare('<p>Price: 149<h2>x</h2>', '<p>Price: 129<h2>x</h2><p>Sale'))).toBe(
    'Price: 149 → Price: 129 (and 1 more change)',
  );
});

test('a summary keeps a full stop with its word', () => {
  expect(summarize(compare('<p>It leaves at seven.', '<p>It leaves at eight.'))).toBe(
    'It leaves at seven. → It leaves at eight.',
  );
});

test('a summary names a card by its heading, and not by its picture', () => {
  const page = (price: number) =>
    ['Oak', 'Ash']
      .map((name, index) => `<div><img src=/${name}.png><h3>${name}</h3><p>${index ? price : 1}</div>`)
      .join('');
  expect(summarize(compare(page(5), page(7)))).toBe('Ash: 5 → 7');
});

test('a summary says whose a bare value is', () => {
  const page = (points: number) => `<table><tr><th>Team<th>Points<tr><td>York<td>38<tr><td>Leeds<td>${points}</table>`;
  expect(summarize(compare(page(40), page(43)))).toBe('Leeds, Points: 40 → 43');
});

test('a summary does not repeat a long start', () => {
  const comparison = compare('<p>The first ferry leaves at nine.', '<p>The first ferry leaves at ten.');
  expect(summarize(comparison)).toBe('The first ferry leaves at nine. → … ten.');
});

const TERMS = [
  'Members may cancel a booking at the harbour office, by telephone or in writing, until the evening before the crossing.',
  'Bicycles, prams and wheelchairs travel free of charge, provided that the crew can stow them safely on the lower deck.',
  'When a storm closes the harbour, every ticket for that day stays valid for any later sailing within the same season.',
  'Complaints are answered by the harbour master, who may ask for the ticket and for a short account of what happened.',
  'Dogs must be kept on a lead from the gate to the gangway, and may be refused when the upper deck is closed for repairs.',
];
const PRIVACY = [
  'Our company collects your name and postal address whenever you open an account with one of the partner agencies abroad.',
  'Recordings from cameras at both terminals are stored on servers in Ireland, where contractors review them each month.',
  'You can object to advertising at any time; doing so has no effect on messages about journeys you have already paid for.',
  'Payment details go straight to the bank that processes them, so none of our own staff ever sees a full card number.',
  'Questions about this notice should be sent to the data protection officer, whose address is printed on each invoice.',
];
const paragraphs = (texts: string[]) => texts.map((text) => `<p>${text}</p>`).join('');
const links = (...names: string[]) => names.map((name) => `<li><a href="/${name}">${name}</a></li>`).join('');

/** Summarises the change that `«old¦new»` marks in a page. */
function summaryOf(page: string) {
  return summarize(compare(page.replace(/«(.*?)¦.*?»/gs, '$1'), page.replace(/«.*?¦(.*?)»/gs, '$1')));
}

const DOOR = '<p>The office is «open¦closed» on Fridays.</p>';

test.each([
  ['a menu', `<nav><ul>«¦${links('Jobs', 'Press')}»</ul></nav>${DOOR}`],
  ['a menu that only its class names', `<ul class="topNav">«¦${links('Jobs at sea and on land')}»</ul>${DOOR}`],
  ['a skip link', `«¦<p><a href="#main">Skip to main content</a></p>»${DOOR}`],
  ['a banner', `«¦<div>${PRIVACY[0]}</div>»<main>${DOOR}</main>`],
  ['a dialog', `«¦<div role="dialog"><p>${PRIVACY[0]}</p></div>»${DOOR}`],
  ['a sidebar', `<aside><p>«3¦4» guests are online</p></aside>${DOOR}`],
  ['a footer', `${DOOR}<footer>«¦${paragraphs(PRIVACY.slice(0, 1))}»</footer>`],
  [
    'what lies around the prose',
    `<div>«¦<p>${PRIVACY[0]}</p>»</div><div>${paragraphs([...TERMS, ...TERMS])}${DOOR}</div>`,
  ],
  [
    'a cookie dialog that is longer than the page',
    `<div role="dialog">${paragraphs([...TERMS, ...TERMS])}«¦<p>${PRIVACY[0]}</p>»</div>${DOOR}`,
  ],
  ['a second copy of a paragraph', `${paragraphs(TERMS)}«¦<p>${TERMS[0]}</p>»<h2>Hours</h2>${DOOR}`],
  ['an address', `<p><a href="/guide-«a¦b»">Our guide</a></p>${DOOR}`],
  ['spelling', `<p>You «recieve¦receive» a «ticket¦Ticket», too«¦!»</p>${DOOR}`],
  ['a date line', `<p>Last updated: «3 March¦9 June» 2026</p>${DOOR}`],
  ['a counter', `<p>«1,203¦1,299» people viewed this today</p>${DOOR}`],
  ['a clock', `<p>Updated at «10:42¦11:15»</p>${DOOR}`],
  ['a German date line', `<p>Stand: «03.03.2026¦09.06.2026»</p>${DOOR}`],
  ['a Japanese date line', `<p>最終更新日：2026年«3月3日¦6月9日»</p>${DOOR}`],
  ['a section that was renumbered', `<h2>«7¦8». Other matters</h2>${DOOR}`],
  ['a paragraph that moved', `«<p>${TERMS[0]}</p>¦»${paragraphs(TERMS.slice(1))}«¦<p>${TERMS[0]}</p>»${DOOR}`],
])('a changed word comes before %s', (_, page) => {
  expect(summaryOf(page)).toMatch(/^The office is open on Fridays\. → The office is closed on Fridays\. \(and/);
});

test.each([
  ['a number', '<p>We keep it for «30¦90» days.</p>', '90 days'],
  ['a negation', '<p>We do «not ¦»sell it.</p>', 'We do not sell it. → We do sell it.'],
  ['a French negation', '<p>Nous «¦ne »le vendons«¦ pas».</p>', 'Nous ne le vendons pas'],
  ['a Chinese negation', '<p>我们«不¦»会出售您的数据。</p>', '我们不会'],
  ['a new sentence', `«¦<p>${TERMS[0]}</p>»`, `New: ${TERMS[0]}`],
  ['a new Japanese sentence', '«¦<p>本日のフェリーは強風のため終日欠航となります。</p>»', 'New: 本日のフェリー'],
])('%s comes before a changed word', (_, news, expected) => {
  expect(summaryOf(`${DOOR}<h2>More</h2>${news}`)).toContain(expected);
});

test('a price comes before a new sentence, and that before a counter', () => {
  const page = `<p>Views: «10¦11»</p><h2>Rules</h2>«¦<p>${TERMS[0]}</p>»<h2>Fare</h2>`;
  expect(summaryOf(page)).toMatch(/^New: Members/);
  expect(summaryOf(`${page}<p>€«9¦12»</p>`)).toContain('€9 → €12');
});

test('a notice in a banner comes before a date line of the main content', () => {
  const page = `<header>«¦<p>All ferries are cancelled today because of the storm.</p>»</header>
    <main><p>Updated «3¦4» March 2026</p></main>`;
  expect(summaryOf(page)).toMatch(/^New: All ferries are cancelled/);
});

test("an article's header and a restaurant's menu are content", () => {
  const banner = `<header><p>«Welcome¦Hello» to you</p></header>`;
  expect(summaryOf(`${banner}<article><header>${DOOR}</header></article>`)).toMatch(/^The office/);
  expect(summaryOf(`${banner}<div class="menu">${DOOR}</div>`)).toMatch(/^The office/);
});

test.each([
  [`<p>${TERMS[0]}«¦ ${TERMS[1]}» ${TERMS[2]}</p>`, `Added: ${TERMS[1]}`],
  [`<p>${TERMS[0]}« ${TERMS[1]}¦» ${TERMS[2]}</p>`, `Removed: ${TERMS[1]}`],
  [`«¦<h2>Dogs</h2><p>${TERMS[4]}</p>»`, `New: Dogs – ${TERMS[4]} (and 1 more change)`],
  [
    `<p>You «recieve¦receive» this. ${TERMS[0]} The fee is «9¦12» euros. ${TERMS[1]}</p>`,
    'The fee is 9 euros. → The fee is 12 euros.',
  ],
  ['<a href="/files/tool-1.«2¦3».zip">Download</a>', 'Changed link “Download”: tool-1.2.zip → tool-1.3.zip'],
  ['<p>The rules are listed in Section D.«1¦7».</p>', 'The rules are listed in Section D.1. → … D.7.'],
  ['<p>Boats</p>«¦<img src="/pictures/ferry.png" alt="A ferry">»', 'New image “A ferry”: ferry.png'],
])('the summary quotes the words that matter: %#', (page, expected) => {
  expect(summaryOf(page)).toBe(expected);
});

describe('a page as a whole', () => {
  const page = (look: string, menu: string[], texts: string[]) =>
    `<nav class="${look}-top"><ul class="${look}-list">${links(...menu)}</ul></nav>
    <main class="${look}-body">${paragraphs(texts).replaceAll('<p>', `<p class="${look}-text">`)}</main>`;
  const [oldMenu, newMenu] = [[...'abcdefgh'], [...'stuvwxyz']];
  const summaryAfter = (look: string, menu: string[], texts: string[]) =>
    summarize(compare(page('old', oldMenu, TERMS), page(look, menu, texts)));

  test('is said to be rewritten, redesigned or both', () => {
    expect(summaryAfter('old', oldMenu, PRIVACY)).toMatch(/^Page rewritten\. .*Our company collects/);
    expect(summaryAfter('new', newMenu, [...TERMS, PRIVACY[0]])).toMatch(/^Page redesigned\. New: Our company/);
    expect(summaryAfter('new', newMenu, PRIVACY)).toMatch(/^Page redesigned and rewritten\. /);
  });

  test('is neither when its paragraphs only moved, or only its classes or its menu changed', () => {
    expect(summaryAfter('old', oldMenu, TERMS.toReversed())).not.toMatch(/^Page/);
    expect(summaryAfter('new', oldMenu, [...TERMS, PRIVACY[0]])).not.toMatch(/^Page/);
    expect(summaryAfter('old', newMenu, TERMS)).not.toMatch(/^Page/);
  });

  test('is not rewritten when it is a front page with new stories', () => {
    const stories = (texts: string[]) =>
      texts.map((text) => `<h2><a href="/${text.slice(0, 3)}">${text.slice(0, 30)}</a></h2><p>${text}</p>`).join('');
    expect(summarize(compare(stories(TERMS), stories(PRIVACY)))).not.toMatch(/^Page/);
  });
});

test('any summary is one well-formed line of at most 200 characters', () => {
  const word = fc.constantFrom(
    'not',
    '12',
    '€',
    '.',
    '港',
    '🚢'.repeat(30),
    'x'.repeat(150),
    '\n',
    ...TERMS,
    '<p>',
    '<nav>',
    '<a href=/a>',
    '<img src=b.png>',
  );
  const page = fc.array(word, { maxLength: 30 }).map((words) => words.join(' '));
  fc.assert(
    fc.property(page, page, page, (start, before, after) => {
      const summary = summarize(compare(start + before, start + after));
      expect(summary.length).toBeLessThanOrEqual(200);
      expect(summary).toMatch(/^[^\p{Cc}\p{Cs}]+$/u);
    }),
  );
});

test('changed words come before a heading that only became a list item', () => {
  const before = '<h2>Necessary cookies</h2><p>Tickets are sold on the quay.';
  const after = '<ul><li>Necessary cookies</ul><p>Tickets are sold on the pier.';
  expect(summarize(compare(before, after))).toContain('pier');
});
