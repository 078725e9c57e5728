import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createSinglebyteEncoder } from '@exodus/bytes/single-byte.js';
import { expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../support/browser/chromium.ts';
import { addWatch, checkNow, editWatch, highlights, openChange } from '../../support/browser/watch-screens.ts';
import { sitewake } from '../../support/command.ts';
import { site } from '../../support/http-client.ts';
import { scratch } from '../../support/scratch.ts';

const cyrillic = createSinglebyteEncoder('windows-1251');

test.each([
  ['txt', '', 'cp1251'],
  ['html', `<style>${'p{margin:0}'.repeat(3000)}</style><meta charset=windows-1251>`, 'koi8-r'],
])('diff reads a .%s file by its own charset, however late, or else by --charset', async (type, head, charset) => {
  const home = scratch();
  writeFileSync(join(home, `a.${type}`), cyrillic(`${head}Мост открыт`));
  writeFileSync(join(home, `b.${type}`), cyrillic(`${head}Мост закрыт`));
  expect((await sitewake(['diff', `a.${type}`, `b.${type}`, '--charset', charset], { home })).stdout).toContain(
    'закрыт',
  );
});

test('setting or correcting Charset is no change, and the next change is readable', async () => {
  let text = 'Мост открыт';
  const { url } = await site({ '/': (_, reply) => reply.setHeader('content-type', 'text/plain').end(cyrillic(text)) });
  const home = scratch();
  function check(charset) {
    writeFileSync(join(home, 'url.list'), `URL = ${url()}\nCharset = ${charset}\n`);
    return sitewake(['watch', 'url.list', '--json'], { home });
  }
  const statuses = [];
  for (const charset of ['', 'koi8-r', 'CP1251'])
    statuses.push(JSON.parse((await check(charset)).stdout).watches[0].status);
  expect(statuses).toEqual(['new', 'same', 'same']);
  text = 'Мост закрыт';
  expect((await check('cp1251')).stdout).toContain('закрыт');
  expect((await check('russian')).stderr).toContain('line 2: Charset: "russian" is not a known charset');
});

test('the edit dialog takes a charset', async () => {
  let text = 'Мост через реку сегодня открыт';
  const { url } = await site({ '/': (_, reply) => reply.setHeader('content-type', 'text/plain').end(cyrillic(text)) });
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  await browser.allow('bridge.test');
  const app = await addWatch(browser, url('/', 'bridge.test'));
  await editWatch(app, 'JavaScript and password', { Charset: 'cp1251' });
  await checkNow(app);
  text = 'Мост через реку сегодня закрыт';
  await checkNow(app);
  await highlights(await openChange(browser, app)).toEqual(['закрыт']);
});
