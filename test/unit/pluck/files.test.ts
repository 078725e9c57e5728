import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { select } from '../../../shared/html/select.ts';
import { attributeOf, parsePage, textOf } from '../../../shared/html/tree.ts';
import { resultOf } from '../../../shared/pluck/check/check.ts';
import { captureBySelector } from '../../../shared/pluck/check/selector.ts';
import { parseConfig, writeStanza } from '../../../shared/pluck/config.ts';
import { renderTemplate } from '../../../shared/pluck/output/fill-template.ts';
import { parseTemplate } from '../../../shared/pluck/output/parse-template.ts';
import { shownItems } from '../../../shared/pluck/result.ts';
import { fieldText, safeAddress } from '../../../shared/pluck/values.ts';
import { csvCell } from '../../../shared/text/csv.ts';
import { HOUR } from '../../../shared/text/duration.ts';

describe('a configuration', () => {
  const clean =
    'name news\nurl http://site.test/\nregex <b color=#f00>(.*?) (.*?)</b>\nfields title:url\nuser ann\npass a #1\n';
  const read = (text: string) => parseConfig(text, 'my.conf').map(({ target, login }) => ({ ...target, ...login }));

  test('keeps a # in a regex or a password', () => {
    expect(read(clean)).toMatchObject([
      { name: 'news', regex: '<b color=#f00>(.*?) (.*?)</b>', fields: ['title', 'url'], user: 'ann', password: 'a #1' },
    ]);
  });

  test.each([
    ['CRLF and no last newline', clean.replaceAll('\n', '\r\n').trimEnd()],
    [
      'capitals, tabs and stray spaces',
      clean.replace(/^\w+ (.*)/gm, (line, value) => ` ${line.split(' ')[0].toUpperCase()}\t${value}  `),
    ],
    [
      'comments and blank lines',
      `# Mine\n\n${clean.replace('news\n', 'news # first\n\n  # note\n').replace(':url', ' : url')}`,
    ],
  ])('reads the same with %s', (_, text) => expect(read(text)).toEqual(read(clean)));

  test('may have a stanza on one line, as copies of the manual do', () => {
    const plain = clean.replace(' #1', '');
    expect(read(plain.replaceAll('\n', ' '))).toEqual(read(plain));
  });

  test.each([
    ['name a\nurl http://a.test\nregexp x', 'my.conf, line 3: unknown key "regexp". Did you mean "regex"?'],
    ['url http://a.test', 'line 1: "url" comes before any name'],
    ['name a\nregex x', 'line 1: "a" has no url line'],
    ['name ../a\nurl http://a.test', 'cannot name a target'],
    ['name a\nurl http://a.test\nurl http://b.test', 'Is a name line missing?'],
    ['name a\nurl http://a.test\nname A\nurl http://a.test', 'line 3: the name "A" is already used on line 1'],
    ['name a\nurl htp://a.test/', 'line 2: "htp://a.test/" is not a web address'],
    ['name a\nurl http://a.test\nregex (x)(y)\nfields title url', 'line 4: "title url" cannot name a field'],
  ])('%j is refused with its cause', (text, message) => expect(() => read(text)).toThrow(message));

  test('moves a login out of the address', () => {
    expect(read('name a\nurl ftp://ann:p%40ss@a.test/f')).toMatchObject([{ url: 'ftp://a.test/f', password: 'p@ss' }]);
    expect(read('name a\nurl http://ann:50%@a.test/')).toMatchObject([{ password: '50%' }]);
  });

  test('that was written reads back, whatever its title and regex hold', () => {
    fc.assert(
      fc.property(fc.string({ unit: 'binary' }), fc.string({ minLength: 1 }), (title, regex) => {
        const [target, ...others] = read(
          writeStanza({ name: 'a', url: 'http://a.test/', title: `${title}\nname b`, regex }),
        );
        expect([others, target.regex.replaceAll('(?#)', '')]).toEqual([[], regex]);
      }),
    );
  });

  test('of any text is read or refused with its line', () => {
    const words = fc.constantFrom(
      ...'name,url,regex,fields,field,pass,a,http://%@a.test,ftp://,:,#, , ,\n,\n'.split(','),
    );
    fc.assert(
      fc.property(fc.string({ unit: words, maxLength: 20 }), (text) => {
        try {
          read(`name a${text}`);
        } catch (error) {
          expect(error.message).toMatch(/^my\.conf, line \d+: /);
        }
      }),
      { numRuns: 1000 },
    );
  });
});

describe('a template', () => {
  const now = Date.UTC(2031, 2, 14);
  const target = { name: 'n', url: 'http://a.test/', regex: '(a)(b)', fields: ['title', 'url'] };
  const three = ['One', 'Two', 'Three'].map((title) => [title, `http://a.test/${title}`]);
  function render(text: string, rows = three, file = 'template') {
    const items = rows.map((values) => ({ values }));
    const result = resultOf(target, { fields: target.fields, items }, undefined, now - 5 * HOUR);
    const context = { results: new Map([['n', result]]), now, sanitize: async (markup) => markup };
    return renderTemplate(parseTemplate(text, file, [target]), context);
  }

  test.each([
    ['title <pluck name=n>title,</pluck>\r\nurl', 'title One,Two,Three,\r\nurl'],
    ['<PLUCK Name="n"\n limit = 2>title</Pluck>', 'OneTwo'],
    ['<pluck name=n item=3>title</pluck><pluck name=n item=4>title</pluck>', 'Three'],
    ['<pluck name=n item=3 size=2>title url</pluck>', 'Th http://a.test/Three'],
    ['<pluck name=n item=3 size=title:4 size=url:4>title url</pluck>', 'Thre http'],
    ['<pluck name=n limit=1 if_changed=6>a</pluck><pluck name=n limit=1 if_changed=4>b</pluck>', 'a'],
    ['<pluck name=n limit=1>subtitle titles title_x Title title.</pluck>', 'subtitle titles title_x Title One.'],
    ['<pluck name=n limit=1><title title="title">title</title><url/></pluck>', '<title title="One">One</title><url/>'],
    ['<img src=<pluck name=n limit=1>url</pluck> alt=title>', '<img src="http://a.test/One" alt=title>'],
    ['<pluck name=n limit=1><p style="background:url(url)"></pluck>', /^<p style="background:url\(http\\00003a /],
    ['<pluck name=n limit=1>_checked_ _retrieved _updated_</pluck>', /^(2031-03-1\d \d\d:\d\d ?){3}$/],
  ])('%j gives %j', async (text, expected) => {
    expect(await render(text)).toEqual(typeof expected === 'string' ? expected : expect.stringMatching(expected));
  });

  test('replaces in one pass, and cuts between characters before it escapes', async () => {
    const rows = [['url $& <👩‍👩‍👧e\u0301x', 'title']];
    expect(await render('<p><pluck name=n size=10>title|url</pluck>', rows)).toBe(
      '<p>url $&amp; &lt;👩‍👩‍👧e\u0301|title',
    );
  });

  test.each([
    ['t.txt', '<pluck name=n>title <url></pluck>', '=é & "b" {c} <http://a.test/>'],
    ['t', '<pluck name=n><b>title</pluck>', '<b>=é &amp; &quot;b&quot; {c}'],
    ['t.csv', '<pluck name=n>title,"title"</pluck>', `"'=é & ""b"" {c}","'=é & ""b"" {c}"`],
    ['t.json', '["<pluck name=n>title</pluck>"]', '["=é & \\"b\\" {c}"]'],
    ['t.rtf', '{\\rtf1 <pluck name=n>\\title title</pluck>}', '{\\rtf1 \\title =\\u233? & "b" \\{c\\}}'],
  ])('in %s escapes for that kind of file', async (file, text, expected) => {
    expect(await render(text, [['=é & "b" {c}', 'http://a.test/']], file)).toBe(expected);
  });

  test('lets no field put a script into a link', async () => {
    const text = '<pluck name=n><a href="title"><a href="/find?q=title"></pluck>';
    expect(await render(text, [['JavaScript:a()&b', '']])).toBe('<a href=""><a href="/find?q=JavaScript%3Aa()%26b">');
  });

  test('keeps any value text, wherever it lands', async () => {
    const text = `<pluck name=n><p a="title" b='title' c=title d=x-title onclick="'title'">title</p><!-- title --><script>"title"</script></pluck>`;
    const unit = fc.constantFrom(...`< > " ' & = \` \\ --> </script> <b> &lt; a é`.split(' '), ' ');
    await fc.assert(
      fc.asyncProperty(fc.string({ unit }), async (value) => {
        const [p, script, ...others] = select(parsePage(await render(text, [[value, 'http://a.test/']])), 'body *');
        expect([...'abcd'].map((name) => attributeOf(p, name))).toEqual([value, value, value, `x-${value}`]);
        expect([textOf(p), JSON.parse(textOf(script)), others]).toEqual([value, value, []]);
        expect(JSON.parse(attributeOf(p, 'onclick').replaceAll("'", '"'))).toBe(value);
      }),
    );
  });

  test('leaves any text around its tags untouched', async () => {
    await fc.assert(
      fc.asyncProperty(fc.string({ unit: 'binary' }), fc.string(), async (before, after) => {
        expect(await render(`${before}<pluck name=n limit=0>x</pluck>${after}`)).toBe(before + after);
      }),
    );
  });

  test.each([
    ['\n<pluck name=m>x</pluck>', 'template, line 2: there is no target "m". Did you mean "n"?'],
    ['<pluck name=n limt=2>x</pluck>', 'Did you mean "limit"?'],
    ['<pluck name=n item=0>x</pluck>', 'counting from 1'],
    ['<pluck name=n size=titel:4>x</pluck>', 'has no field "titel"'],
    ['<pluck name=n>x\n<pluck name=n>y</pluck>', 'line 1: this <pluck> is not closed'],
    ['</pluck>', 'closes nothing'],
  ])('%j is refused with its cause', (text, message) => expect(() => render(text)).toThrow(message));
});

test.each([
  ['R&amp;D <em>is</em>n&#39;t\n &lt;b&gt;', "R&D isn't <b>"],
  ['a<br>b<script>c</script><!-- d --><a title=">">e</a><img src="f', 'a b e'],
  ['<desk@a.test> <http://a.test/?b=c> a<b and c<d', '<desk@a.test> <http://a.test/?b=c> a<b and c<d'],
  ['a<svg/>b<svg><path/>c</svg><img/src=d>e', 'a b e'],
  ['1 < 2 &#27;[2J\u202e', '1 < 2 [2J'],
])('the value %j is the text %j', (markup, text) => expect(fieldText(markup)).toBe(text));

test.each([
  ['../a?b=1&amp;c=2&copy=3', 'http://a.test/a?b=1&c=2&copy=3'],
  ['\\/d\\/e', 'http://a.test/d/e'],
  ['mailto:desk@a.test', 'mailto:desk@a.test'],
  [' java&#9;script:a()', ''],
  ['data:text/html,a', ''],
  ['', ''],
])('the address %j becomes %j', (written, url) => expect(safeAddress(written, 'http://a.test/b/c')).toBe(url));

test('fields that are slow in every item are stopped', () => {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 100));
  onTestFinished(() => clock.mockRestore());
  const source = '<p><b><i>a</i></b></p>'.repeat(100);
  const recipe = { selector: 'p', parts: [{ name: 'title', from: 'b i' }] };
  expect(() => captureBySelector(recipe, source, parsePage(source))).toThrow("The fields' selectors take too long");
});

test('keywords match whole words in any case, or beginnings with a star', () => {
  const items = ['Art fair', 'Party', 'Shipyard art', 'C++ ships', '東京の港'].map((title) => ({
    values: [title, 'http://a.test/art'],
  }));
  const shown = (filters) => shownItems(filters, { fields: ['title', 'url'], items }).map(({ values }) => values[0]);
  expect(shown({ include: ['art', 'c++', '東京'] })).toEqual(['Art fair', 'Shipyard art', 'C++ ships', '東京の港']);
  expect(shown({ include: ['art'], exclude: ['ship*'] })).toEqual(['Art fair']);
});

test('a CSV cell is never a formula, and a number stays one', () => {
  const cells = ['=1+1', ' +a', '-2+3', '@x', '-1.5', 'a;=b'];
  expect(cells.map(csvCell)).toEqual(["'=1+1", "' +a", "'-2+3", "'@x", '-1.5', '"a;=b"']);
});
