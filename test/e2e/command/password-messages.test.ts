import { expect, test } from 'vitest';
import { sitewake } from '../../support/command.ts';
import { site } from '../../support/http-client.ts';
import { scratch } from '../../support/scratch.ts';

const calls = (url) => [
  ['mirror', url, '--json'],
  ['grab', url],
  ['map', url, '--json'],
  ['sync', '.', url],
  ['diff', url, url],
  ['serve', url],
  ['watch', url],
  ['watch', 'url.list', '--json'],
  ['watch', 'proxy.list', '--json'],
  ['pluck', '--config', 'pluck.conf'],
  ['mirror', 'http://127.0.0.1/', '--proxy', url],
  ['mirror', `--proxi=${url}`],
  [url],
];

test.each([
  'http://ann:hunter#two/x@HOST/',
  'http://ann:12?hunter@HOST/',
  'http://ann:hunter two@HOST:bad',
  'http://ann:12/hunter@HOST/',
  'ann:hunter@HOST:bad',
])('no command repeats the password of %s', async (form) => {
  const proxy = await site();
  const url = form.replace('HOST', `127.0.0.1:${proxy.port}`);
  const home = scratch({
    'url.list': `URL = ${url}\n`,
    'proxy.list': `URL = ${proxy.url()}\nProxy = ${url}\n`,
    'pluck.conf': `name a\nurl ${url}\n`,
  });
  // Whatever is misread as an address goes to this proxy.
  const env = { all_proxy: proxy.url() };
  const runs = await Promise.all(calls(url).map((args) => sitewake(args, { home, env })));
  expect(runs.map(({ stdout, stderr }) => stdout + stderr).filter((said) => /hunter|^$/.test(said))).toEqual([]);
  expect(proxy.requests).toEqual([]);
});
