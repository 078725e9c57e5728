import { createHash, randomBytes } from 'node:crypto';
import { appendFileSync, createReadStream, existsSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { toBase32 } from '@exodus/bytes/base32.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { WARCParser } from 'warcio';
import { site as siteOf } from '../../support/http-client.ts';
import { failing, linksTo, newCopy, redirect, tagged, typed } from '../../support/mirror.ts';
import { singlePageApp } from '../../support/samples/app-sites.ts';
import { scratch } from '../../support/scratch.ts';

/** Reads with warcio, which did not write the file. zlib refuses a torn member, and each digest is checked. */
async function recordsOf(file: string) {
  gunzipSync(readFileSync(file));
  const records = [];
  for await (const record of new WARCParser(createReadStream(file))) {
    const body = Buffer.from(await record.readFully());
    if (record.warcType === 'response') {
      expect(record.warcPayloadDigest).toBe(`sha1:${toBase32(createHash('sha1').update(body).digest())}`);
    }
    const path = record.warcTargetURI && new URL(record.warcTargetURI).pathname;
    records.push({ type: record.warcType, path, status: record.httpHeaders?.statusCode, body, record });
  }
  return records;
}

const bodiesIn = (records) =>
  Object.fromEntries(
    records.filter((it) => it.type === 'response' && it.status === 200).map((it) => [it.path, it.body]),
  );

test('the archive holds each exchange as served, without credentials, and an update adds only what changed', async () => {
  const [packed, large] = [gzipSync('<p>Packed tides'), randomBytes(2_500_000)];
  const site = await siteOf({
    '/': typed('text/html', linksTo('/old', '/packed', '/large.bin', '/gone'), { 'set-cookie': 'sid=SECRET-1' }),
    '/old': redirect('/new', 301),
    '/new': tagged('<p>New'),
    '/packed': typed('text/html', packed, { 'content-encoding': 'gzip' }),
    '/large.bin': large,
    '/gone': failing(404),
  });
  const [copy, file] = [newCopy(), join(scratch(), 'deep/site.warc.gz')];
  const options = ['--warc', file, '--user', 'ann:SECRET-2', '--header', 'X-Pass: SECRET-3'];
  expect(await copy.mirror(site.url(), ...options)).toMatchObject({ warc: file, downloaded: 4 });
  const records = await recordsOf(file);
  expect(records[0]).toMatchObject({ type: 'warcinfo', record: { warcHeaders: { statusline: 'WARC/1.1' } } });
  const exchanges = (type: string) => records.flatMap((it) => (it.type === type ? it.path : [])).sort();
  expect(exchanges('request')).toEqual(site.requests.map(({ url }) => url).sort());
  expect(exchanges('response')).toEqual(exchanges('request'));
  const bodies = bodiesIn(records);
  expect([bodies['/packed'].equals(packed), bodies['/large.bin'].equals(large)]).toEqual([true, true]);
  expect(String(bodies['/'])).toContain('href="/old"');
  expect(gunzipSync(readFileSync(file)).toString('latin1')).not.toMatch(/SECRET-|^(authorization|cookie):/im);
  expect(statSync(file).mode & 0o077).toBe(0);

  site.routes['/packed'] = '<p>Other tides';
  await copy.mirror(site.url(), ...options);
  const added = (await recordsOf(file)).slice(records.length);
  expect(Object.keys(bodiesIn(added))).toEqual(['/packed']);
  const revisit = added.find(({ type, path }) => type === 'revisit' && path === '/new').record;
  const original = records.find(({ type, path }) => type === 'response' && path === '/new').record;
  expect(revisit.warcHeader('WARC-Refers-To')).toBe(original.warcHeader('WARC-Record-ID'));
});

test('an archive catches up with a copy that was made or updated without it, and another file is never touched', async () => {
  const site = await siteOf({ '/': tagged(linksTo('a')), '/a': tagged('<p>One') });
  const folder = scratch({ 'notes.txt': 'Mine' });
  const [copy, file] = [newCopy(), join(folder, 'site.warc.gz')];
  await copy.mirror(site.url());
  expect(await copy.mirror(site.url(), '--warc', file)).toMatchObject({ downloaded: 0, unchanged: 2 });
  site.routes['/a'] = tagged('<p>Two');
  await copy.mirror(site.url());
  appendFileSync(file, readFileSync(file));
  const joined = statSync(file).size;
  await copy.mirror(site.url(), '--warc', file);
  expect(String(bodiesIn(await recordsOf(file))['/a'])).toBe('<p>Two');
  expect(statSync(file).size).toBeGreaterThan(joined);

  const refused = await copy.mirror(site.url(), '--warc', join(folder, 'notes.txt'));
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining("not this copy's archive") });
  expect(readFileSync(join(folder, 'notes.txt'), 'utf8')).toBe('Mine');
  await site.stop();
  await newCopy().mirror(site.url(), '--warc', join(folder, 'none.warc.gz'));
  expect(existsSync(join(folder, 'none.warc.gz'))).toBe(false);
});

test('killed at random points and cut at random bytes, the archive ends whole and with every file', async () => {
  const contents = Array.from(
    { length: 60 },
    (_, n) => `<p>Page ${n} ${linksTo(`/${(2 * n + 1) % 60}`, `/${(2 * n + 2) % 60}`)}`,
  );
  let countdown = Infinity;
  let running: ReturnType<typeof copy.start>;
  const site = await siteOf({
    '*': (request, response) => {
      if (--countdown === 0) running.child.kill('SIGKILL');
      const content = contents[Number(request.url.slice(1))];
      (content ? tagged(content) : failing(404))(request, response);
    },
  });
  const [copy, file] = [newCopy(), join(scratch(), 'site.warc.gz')];
  for (const [requests, lost] of fc.sample(fc.tuple(fc.integer({ min: 3, max: 50 }), fc.nat(1500)), 5)) {
    countdown = requests;
    running = copy.start(site.url('/0'), '--warc', file);
    expect((await running).status).toBe(null);
    // A power cut can lose the end of the file, and keep the journal.
    truncateSync(file, Math.max(0, statSync(file).size - lost));
  }
  countdown = Infinity;
  expect(await copy.mirror(site.url('/0'), '--warc', file)).toMatchObject({ status: 0 });
  const records = await recordsOf(file);
  const bodies = bodiesIn(records);
  expect(contents.map((_, n) => String(bodies[`/${n}`]))).toEqual(contents);
  const ids = records.map(({ record }) => record.warcHeader('WARC-Record-ID'));
  expect(ids).toEqual(
    expect.arrayContaining(records.flatMap(({ record }) => record.warcHeader('WARC-Refers-To') ?? [])),
  );
});

test('what drawn pages request is archived, and the pages themselves as they were served', async () => {
  const site = await siteOf(singlePageApp());
  const file = join(scratch(), 'app.warc.gz');
  await newCopy().mirror(site.url(), '--warc', file);
  const bodies = bodiesIn(await recordsOf(file));
  expect(String(bodies['/api/guide/setup.json'])).toContain('Turn the dial.');
  expect(String(bodies['/assets/view.js'])).toContain('export function draw');
  expect(String(bodies['/guide/setup'])).toContain('<div id="root"></div>');
});
