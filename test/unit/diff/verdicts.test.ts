import { describe, expect, test } from 'vitest';
import cases from '../../fixtures/diff-cases.json' with { type: 'json' };
import { compare, quoted } from '../../support/compare.ts';

const tags = (tag: string, ...items: string[]) =>
  items.map((item) => `<${tag}>${item}</${tag.split(' ')[0]}>`).join('');
const ul = (...items: string[]) => `<ul>${tags('li', ...items)}</ul>`;
const row = (cells: string, tag = 'td') => `<tr>${tags(tag, ...cells.split('|'))}</tr>`;
const table = (...rows: string[]) =>
  `<table>${rows.map((each) => (each.startsWith('<tr') ? each : row(each))).join('')}</table>`;
const card = (name: string, ...lines: string[]) => `<div class="c"><h3>${name}</h3>${tags('p', ...lines)}</div>`;
const logo = (name: string) => `<a href="https://${name}.test/"><img src="/${name}.png" alt="${name}"></a>`;
const link = (href: string) => `<a href="${href}">Open</a>`;
const time = (datetime: string, text: string) => `<p>When: <time datetime="${datetime}">${text}</time></p>`;
const [oak, ash, elm, fir] = [
  card('Oak', 'In stock'),
  card('Ash', 'Sold out'),
  card('Elm', 'In stock'),
  card('Fir', 'Soon'),
];
/** Two pages from one text, in which `«old¦new»` marks where they differ. */
const both = (text: string) => ['$1', '$2'].map((side) => text.replace(/«(.*?)¦(.*?)»/g, side));
const swapped = (make: (a: string, b: string) => string, a: string, b: string) => [make(a, b), make(b, a)];

// The verdicts here and in the case file are model-labelled.
test.each(cases)('$name: $expect', ({ old, new: now, expect: verdict, reports, spares }) => {
  const comparison = compare(old, now);
  expect(comparison.changed).toBe(verdict === 'changed');
  expect(quoted(comparison)).toContain(reports ?? '');
  if (spares) expect(quoted(comparison)).not.toContain(spares);
});

describe('silent on', () => {
  test.each([
    ['composed and decomposed letters', '<p>Caf\u00e9</p>', '<p>Cafe\u0301</p>'],
    ['soft hyphens, zero-width and no-break spaces', '<p>Free delivery</p>', '<p>Free&nbsp;de&shy;liv&#8203;ery</p>'],
    ['typographic quotes and ligatures', `<p>It's "fine"...</p>`, '<p>It’s “ﬁne”…</p>'],
    ['a paragraph that was split', '<p>One thing. Another thing.</p>', '<p>One thing.</p><p>Another thing.</p>'],
    ['a line break for a space', '<p>Main Street<br>Oslo</p>', '<p>Main Street Oslo</p>'],
    ['spans that became divs', '<span>Oak</span><span>149</span>', '<div>Oak</div><div>149</div>'],
    ['minified markup', '<p><b>Price</b> <i>149</i> <u>kr</u></p>', '<p><b>Price</b><i>149</i><u>kr</u></p>'],
    ['a list that became a table', ul('Oak', 'Ash'), table('Oak', 'Ash')],
    ['a heading of another level', '<h2>News</h2><p>Calm</p>', '<h3>News</h3><p>Calm</p>'],
    ['a full stop that left a link', '<p>See <a href="/a">this.</a></p>', '<p>See <a href="/a">this</a>.</p>'],
    [
      'a link cut in two',
      '<p>See <a href="/a">this page</a></p>',
      '<p>See <a href="/a">this</a> <a href="/a">page</a></p>',
    ],
    ['wrapped Japanese', '<p>本日の営業は</p>', '<p>本日の\n営業は</p>'],
    [
      'inline styles that hide',
      '<p>Hi<i style="DISPLAY : none !important">1</i><i style="visibility:hidden">2</i>',
      '<p>Hi',
    ],
    ['an off-screen honeypot', '<p>Hi<span style="position:absolute;left:-9999px">x81</span>', '<p>Hi'],
    [
      'templates, noscript and closed dialogs',
      '<p>Hi<template>1</template><noscript>2</noscript><dialog>3</dialog>',
      '<p>Hi',
    ],
    [
      'details that open',
      '<details><summary>More</summary>Text</details>',
      '<details open><summary>More</summary>Text</details>',
    ],
    [
      'tracking pixels',
      '<p>Hi<img src="/p?1" width=1 height=1><img src="/q?1" style="width:0;height:0">',
      '<p>Hi<img src="/pixel.gif?u=2">',
    ],
    [
      'a lazy image that loaded',
      '<img src="data:image/gif;base64,R0" data-src="/a.jpg">',
      '<img src="/a.jpg" loading="lazy">',
    ],
    ['other sizes of one image', '<img src="/a.jpg" srcset="/a2.jpg 2x">', '<img src="/a.jpg" srcset="/a3.jpg 3x">'],
    ['a link made absolute', link('../a b?x=1&y=2'), link('https://SHOP.test:443/a%20b?y=2&x=1')],
    [
      'a session parameter',
      link('/t?id=4&sid=9f86d081884c7d659a2feaa0c55ad015'),
      link('/t?id=4&sid=2c26b46b68ffc68ff99b453c1d304134'),
    ],
    ['a nonce', link('/out?_wpnonce=5f4dcc3b5a'), link('/out?_wpnonce=098f6bcd46')],
    [
      'a signed link',
      link('/f.pdf?Expires=1767225600&Signature=aB3~x&Key-Pair-Id=K1'),
      link('/f.pdf?Expires=1767312000&Signature=Zz9~q&Key-Pair-Id=K1'),
    ],
    [
      'a storage token',
      link('/f?se=2026-01-01&sp=r&sig=aB3dE5fG7h%3D'),
      link('/f?se=2026-01-02&sp=r&sig=Zy9xW7vU5t%3D'),
    ],
    [
      'tracking inside a redirect',
      link('/go?to=https%3A%2F%2Fa.test%2F%3Futm_source%3Da'),
      link('/go?to=https%3A%2F%2Fa.test%2F%3Futm_source%3Db'),
    ],
    ['a cache buster', '<img src="/cam.jpg?t=1767225600123">', '<img src="/cam.jpg?t=1767229200456">'],
    [
      'generated anchors and script links',
      link('#tab-8f3a1') + link('javascript:go(1)'),
      link('#tab-c07d2') + link('javascript:go(2)'),
    ],
    ['a twice-escaped mail address', link('mailto:&amp;#97;@b.test'), link('mailto:a%26%23x40%3Bb.test')],
    [
      'a mail address that became scrambled',
      '<p>Mail a@b.c</p>',
      '<p>Mail <span data-cfemail="107150723e73">[email protected]</span></p>',
    ],
    ['a mail address scrambled twice', link('/cdn-cgi/l/email-protection#10363329272b50723e73'), link('mailto:a@b.c')],
    [
      'an age in words',
      '<p>Posted less than a minute ago by Ann</p>',
      '<p>Posted about 1 hour, 5 minutes ago by Ann</p>',
    ],
    ['an age that became yesterday', '<p>Posted 23h ago</p>', '<p>Posted yesterday</p>'],
    [
      'an age that touches its neighbours',
      '<p><b>12</b><i>just now</i><a href=/h>hide</a>',
      '<p><b>12</b><i>3 mins ago</i><a href=/h>hide</a>',
    ],
    ['a short age with its datetime', time('2026-03-01T08:00Z', '2h'), time('2026-03-01T08:00Z', 'Mar 1, 2026')],
    [
      'a datetime that only the markup shows',
      time('2026-03-01T08:00Z', '1 March'),
      time('2026-03-01T09:30Z', '1 March'),
    ],
    [
      'an age whose datetime follows the clock',
      time('2026-03-01T08:00Z', '2 days ago'),
      time('2026-03-01T09:30Z', '3 days ago'),
    ],
    [
      'render time with queries',
      '<p>Page created in 0.1 seconds with 12 queries.',
      '<p>Page created in 2 seconds with 9 queries.',
    ],
    [
      'render time in other words',
      '<p>Rendered in 12ms · Seite generiert in 0,04 Sekunden',
      '<p>Rendered in 7ms · Seite generiert in 0,31 Sekunden',
    ],
    ['search time', '<p>About 40 results (0.31 seconds)', '<p>About 40 results (0.52 seconds)'],
    [
      'the moment of rendering',
      '<p>Page generated on 2026-03-01 08:00:12 UTC',
      '<p>Page generated on 2026-03-02 11:41:07 UTC',
    ],
    ['shuffled rows under a header', ...swapped((a, b) => table(row('Item|State', 'th'), a, b), 'Oak|Yes', 'Ash|No')],
    ['shuffled rows with empty cells', ...swapped(table, 'Oak|x|', 'Ash||x')],
    ['shuffled logos in a line', ...swapped((a, b) => `<p>Thanks to ${a} ${b}</p>`, logo('acme'), logo('zenith'))],
    [
      'shuffled links in a line',
      ...swapped((a, b) => `<h3>Tags</h3>${a} | ${b}`, '<a href=/a>Art</a>', '<a href=/b>Books</a>'),
    ],
    [
      'shuffled cards that are links',
      ...swapped(
        (a, b) => `<a href=/${a}><h3>${a}</h3><p>Buy</p></a><a href=/${b}><h3>${b}</h3><p>Buy</p></a>`,
        'Oak',
        'Ash',
      ),
    ],
    [
      'shuffled cards with shuffled tags',
      card('Oak', ul('a', 'b')) + card('Ash', ul('b', 'c')),
      card('Ash', ul('c', 'b')) + card('Oak', ul('b', 'a')),
    ],
    [
      'cards shuffled across the rows of a grid',
      tags('div class="row"', oak + ash, elm + fir),
      tags('div class="row"', fir + oak, ash + elm),
    ],
    [
      'shuffled posts without wrappers',
      ...swapped((a, b) => `<h1>Blog</h1>${a}${b}`, '<h2>One</h2><p>x</p>', '<h2>Two</h2><p>y</p><p>z</p>'),
    ],
    ['shuffled terms', ...swapped((a, b) => `<dl>${a}${b}</dl>`, '<dt>Size<dd>L', '<dt>Colour<dd>Red')],
    ['shuffled options', ...swapped((a, b) => `<select>${tags('option', a, b)}</select>`, 'Red', 'Blue')],
    ['shuffled one-line cards', ...swapped((a, b) => tags('div class="item"', a, b), 'Oak', 'Ash')],
    [
      'shuffles under each heading',
      `<h2>A</h2>${ul('x', 'y')}<h2>B</h2>${ul('x', 'z')}`,
      `<h2>A</h2>${ul('y', 'x')}<h2>B</h2>${ul('z', 'x')}`,
    ],
    [
      'ages before their author',
      ...both('<p>Publié il y a «3¦5» jours par Ann<p>«半¦5»小时前发布<p><i>«last week¦2 weeks ago»</i>'),
    ],
    ['an age in its own element', ...both('<p><i>il y a «3¦5» jours</i> quelque chose')],
    [
      'the footers of forums and blogs',
      ...both(
        '<p>«42¦44» queries. «0.3¦0.4» seconds.<p>Time: «0.03¦0.05»s | Queries: «11¦12»<p>Processed in «0.1¦0.2» second(s), «7¦9» queries.',
      ),
    ],
    ['a link that expires', ...both(link('/f?md5=«aB3dE5fG7h¦Zy9xW7vU5t»&expires=«1767225600¦1767312000»'))],
    [
      'shuffled logos in a layout table',
      table(`${logo('a')}|${logo('b')}`, `${logo('c')}|${logo('d')}`),
      table(`${logo('d')}|${logo('a')}`, `${logo('b')}|${logo('c')}`),
    ],
    [
      'shuffled groups of rows',
      ...swapped(
        (a, b) => `<table>${tags('tbody', a, b)}</table>`,
        row('Nurse') + row('Leeds'),
        row('Cook') + row('York'),
      ),
    ],
    [
      'another format of a picture',
      ...both('<picture>«¦<source srcset="/hero.webp">»<img src="/hero-800.jpg"></picture>'),
    ],
  ])('%s', (_name, before, after) => {
    expect(compare(before, after).changes).toEqual([]);
    expect(compare(after, before).changes).toEqual([]);
  });

  const languages = 'en de fr es pt it nl sv da nb fi pl cs ru uk tr ro el id vi hi ar ja zh zh-TW ko'.split(' ');
  test.each(languages)('ages in %s', (language) => {
    const format = new Intl.RelativeTimeFormat(language);
    const page = (amount, unit) => `<p>Ferry news: ${format.format(-amount, unit)}</p>`;
    for (const unit of ['second', 'minute', 'hour', 'day', 'week', 'month', 'year']) {
      for (const amount of [1, 2, 5, 11, 21]) expect(compare(page(9, 'hour'), page(amount, unit)).changes).toEqual([]);
    }
  });
});

describe('reports', () => {
  test.each([
    ['letter case', '<p>us</p>', '<p>US</p>', 'US'],
    ['a space that makes another word', '<p>now here</p>', '<p>nowhere</p>', 'nowhere'],
    ['a sign', '<p>5 °C</p>', '<p>-5 °C</p>', '-5'],
    ['an emoji', '<p>Status ✅</p>', '<p>Status ❌</p>', '❌'],
    [
      'text in closed details',
      '<details><summary>Fees</summary>5</details>',
      '<details><summary>Fees</summary>6</details>',
      '6',
    ],
    [
      'text that is no longer hidden',
      '<p hidden>Tickets on sale</p><p>Gig',
      '<p>Tickets on sale</p><p>Gig',
      'Tickets',
      'Gig',
    ],
    ['text that fades in', '<p style="opacity:0">5</p>', '<p style="opacity:0">6</p>', '6'],
    ['text hidden only from screen readers', '<p aria-hidden="true">5</p>', '<p aria-hidden="true">6</p>', '6'],
    ['a lazy image', '<img src="/blank.gif" data-src="/a.jpg">', '<img src="/blank.gif" data-src="/b.jpg">', 'b.jpg'],
    [
      'a lazy image in a placeholder of one pixel',
      '<img width=1 height=1 data-src="/a.jpg">',
      '<img width=1 height=1 data-src="/b.jpg">',
      'b.jpg',
    ],
    [
      'an image with only a srcset',
      '<img srcset="/a.jpg 1x, /a2.jpg 2x">',
      '<img srcset="/b.jpg 1x, /b2.jpg 2x">',
      'b.jpg',
    ],
    ['alt text', '<img src="/s.png" alt="Open">', '<img src="/s.png" alt="Closed">', 'Closed'],
    [
      'a background picture',
      '<div style="background:url(/a.jpg)"></div>',
      '<div style="background:url(/b.jpg)"></div>',
      'b.jpg',
    ],
    ['an icon with a label', '<svg aria-label="Free"></svg>', '<svg aria-label="Taken"></svg>', 'Taken'],
    ['a submit label', '<input type=submit value="Notify me">', '<input type=submit value="Buy">', 'Buy'],
    [
      'a ticked box',
      '<label><input type=checkbox> Done</label>',
      '<label><input type=checkbox checked> Done</label>',
      '☑',
    ],
    [
      'an option that became usable',
      '<select><option>S<option disabled>L</select>',
      '<select><option>S<option>L</select>',
      'L [disabled]',
    ],
    [
      'which of two buttons is disabled',
      '<p><button disabled>S</button><button>L</button>',
      '<p><button>S</button><button disabled>L</button>',
      'disabled',
    ],
    ['aria-disabled', '<a href=/b aria-disabled=true>Book</a>', '<a href=/b aria-disabled=false>Book</a>', 'Book'],
    ['a strike by style', '<p>Sat</p>', '<p style="text-decoration: line-through">Sat</p>', 'struck'],
    ['text that became a link', '<p>Tickets</p>', '<p><a href="/buy">Tickets</a></p>', '/buy'],
    ['an id in a parameter that looks like a session', link('/story?sid=4411'), link('/story?sid=4412'), '4412'],
    ['a version parameter', link('/menu.pdf?v=3'), link('/menu.pdf?v=4'), 'v=4'],
    ['a search parameter', link('/?s=rtx4090ti'), link('/?s=rtx5090ti'), '5090'],
    [
      'a session of a conference',
      link('/talks?session=morning-keynote'),
      link('/talks?session=evening-keynote'),
      'evening',
    ],
    ['an id beside tracking', link('/o?id=7&utm_source=a'), link('/o?id=8&utm_source=b'), 'id=8'],
    [
      'another scrambled address',
      link('/cdn-cgi/l/email-protection#107150723e73'),
      link('/cdn-cgi/l/email-protection#107450723e73'),
      'd@b.c',
    ],
    ['a number that touches an age', '<p><b>12</b><i>3 hours ago</i>', '<p><b>13</b><i>4 hours ago</i>', '13'],
    ['history', '<p>Built 2000 years ago', '<p>Built 3000 years ago', '3000'],
    ['a countdown', '<p>Ends in 3 hours', '<p>Ends in 2 hours', '2 hours'],
    ['a Japanese deadline', '<p>3日前までに予約', '<p>7日前までに予約', '7'],
    ['today', '<p>Closed today', '<p>Closed tomorrow', 'tomorrow'],
    ['a race time', '<p>Completed in 9.58 seconds', '<p>Completed in 9.57 seconds', '9.57'],
    ['a date of update', '<p>Last updated 2026-03-01 08:00', '<p>Last updated 2026-03-02 08:00', '03-02'],
    ['a date that left its datetime behind', time('2026-03-01', '1 March'), time('2026-03-01', '8 March'), '8 March'],
    ['another month under the same datetime', time('2026-03-01', '1 March'), time('2026-03-01', '1 April'), 'April'],
    [
      'a cancellation inside a time',
      time('2026-03-01T19:00', '7pm'),
      time('2026-03-01T19:00', 'Cancelled'),
      'Cancelled',
    ],
    ['a later delivery', time('2026-03-01', 'tomorrow'), time('2026-03-04', 'in 4 days'), '4 days'],
    ['a value that changed columns', table('Ann|x|'), table('Ann||x'), 'x', 'Ann'],
    ['swapped cells', ...swapped((a, b) => table(`Oak|${a}|${b}`), '5', '7'), '7', 'Oak'],
    ['a value that went to the next row', table('Ann|Bo', 'Cy'), table('Ann', 'Bo|Cy'), 'Bo'],
    [
      'a new column alone',
      table(row('Item|Price', 'th'), 'Oak|5'),
      table(row('Item|Size|Price', 'th'), 'Oak|L|5'),
      'Size',
      '5',
    ],
    [
      'a row under another header row',
      ...swapped((a, b) => table(row('Open', 'th'), 'North', a, b, 'West'), 'East', row('Closed', 'th')),
      'East',
      'North',
    ],
    [
      'an item under another bold item',
      ...swapped((a, b) => ul('<b>Open</b>', 'North', a, b, 'West'), 'East', '<b>Closed</b>'),
      'East',
      'North',
    ],
    [
      'items under swapped headings',
      ...swapped((a, b) => `<h2>${a}</h2>${ul('North')}<h2>${b}</h2>${ul('West')}`, 'Open', 'Closed'),
      'North',
    ],
    [
      'many items under another heading',
      `<h2>Open</h2>${ul('A1', 'B1', 'C1')}<h2>Shut</h2>${ul('D1')}`,
      `<h2>Open</h2>${ul('A1')}<h2>Shut</h2>${ul('B1', 'C1', 'D1')}`,
      'C1',
      'Shut',
    ],
    [
      'a card under another heading',
      `<h2>New</h2>${oak}${ash}<h2>Old</h2>${elm}`,
      `<h2>New</h2>${oak}<h2>Old</h2>${elm}${ash}`,
      'Ash',
      'Elm',
    ],
    ['cards that swap values', oak + ash, card('Oak', 'Sold out') + card('Ash', 'In stock'), 'Sold out', 'Oak'],
    ['values swapped in a card', ...swapped((a, b) => card('Oak', a, b) + ash, '5', '7'), '', 'Ash'],
    ['values swapped in a flat grid', ...swapped((a, b) => tags('div', 'Oak', a, 'Ash', b), 'Yes', 'No'), 'No'],
    [
      'values swapped between terms',
      ...swapped((a, b) => `<dl><dt>Was<dd>${a}<dt>Now<dd>${b}</dl>`, '5', '7'),
      '7',
      'Was',
    ],
    ['swapped paragraphs', ...swapped((a, b) => tags('p', a, b), 'First, unplug it.', 'Then open it.'), 'it.'],
    [
      'swapped teams',
      ...swapped((a, b) => `<p><a href=/${a}>${a}</a> - <a href=/${b}>${b}</a>`, 'City', 'Rovers'),
      'City',
    ],
    ['one edit amid a shuffle', oak + ash + elm, elm + card('Ash', 'Back soon') + oak, 'Back soon', 'Elm'],
    ['one new row amid a shuffle', table('Oak|Yes', 'Ash|Yes'), table('Ash|Yes', 'Elm|Yes', 'Oak|Yes'), 'Elm', 'Oak'],
    ['one more of the same', ul('Seat', 'Seat'), ul('Seat', 'Seat', 'Seat'), 'Seat'],
    ['one line of preformatted text', '<pre>one\ntwo\nthree</pre>', '<pre>one\n2\nthree</pre>', 'two', 'three'],
    ['a Turkish deadline', ...both('<p>Uçuştan «2¦3» saat önce havalimanında olun.'), '3'],
    ['a Chinese deadline', ...both('<p>请在«3¦7»天前预约。'), '7'],
    ['"there are" in French', ...both('<p>Il y a «3¦5» jours de formation.'), '5'],
    ['a waiting period', ...both('<p>If your last dose was at least «12¦13» months ago.'), '13'],
    ['a length before an age', ...both('<p>Cable «5m¦10m» 2 hours ago'), '10m'],
    ['a duration before an age', ...both('<p><b>Wait: «2¦4» hours</b> <i>5 minutes ago</i>'), '4 hours'],
    ["a status page's figure", ...both('<p>Response time: «120¦4800» ms'), '4800'],
    [
      'a value that moved in a grid of divs',
      ...swapped((a, b) => tags('div', tags('div', 'Mon', 'Tue', 'Wed'), tags('div', a, '', b)), 'Free', ''),
      'Free',
    ],
    ['a score in a list', ...swapped(ul, '2', '1'), ''],
    [
      'a list that a style numbers',
      ...swapped((a, b) => `<ul style="list-style:decimal">${tags('li', a, b)}</ul>`, 'Ann', 'Bo'),
      '',
    ],
    ['where a list starts', ...both('<ol start=«1¦5»><li>Ann</ol>'), 'number 5'],
    ["a parliament's session", ...both(link('/bills?session=«2025-2026¦2027-2028»')), '2028'],
    [
      "a picture's source",
      ...both('<picture><source srcset="/«jan¦feb».webp"><img src="/fallback.jpg"></picture>'),
      'feb',
    ],
    ['an image map', ...both('<map><area href="/«a¦b».html"></map>'), 'b.html'],
  ])('%s', (_name, before, after, reports, spares = '\0') => {
    for (const comparison of [compare(before, after), compare(after, before)]) {
      expect(comparison.changed).toBe(true);
      expect(quoted(comparison)).toContain(reports);
      expect(quoted(comparison)).not.toContain(spares);
    }
  });
});
