import { chmodSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { parseAtomFeed } from 'feedsmith';
import { simpleParser } from 'mailparser';
import { describe, expect, test } from 'vitest';
import { startHost } from '../../support/host.ts';
import { scratch } from '../../support/scratch.ts';
import { makeCertificate } from '../../support/servers/certificate.ts';
import { startSite } from '../../support/servers/site.ts';
import { startSmtp } from '../../support/servers/smtp.ts';
import { watchList } from '../../support/watch-list.ts';

async function servers({ onTestFinished }, smtpOptions = {}) {
  const [site, smtp] = await Promise.all([startSite({ '/': '<p>Ferry at nine' }), startSmtp(smtpOptions)]);
  onTestFinished(() => Promise.all([site.stop(), smtp.stop()]));
  return { site, smtp };
}

describe.concurrent('delivery', () => {
  test('mail carries the highlighted page, sanitised, with absolute links and a text part', async (context) => {
    const { site, smtp } = await servers(context, { login: 'ann:secret' });
    const page = (time, day) => `<script>alert(1)</script><p onclick="go()">Ferry at ${time} <a href="times">Times</a>
      <p>Printed on ${day}<form action="/pay"><img src="/boat.png" alt="Boat"></form><iframe src="/ad"></iframe>`;
    site.routes['/pier/'] = page('nine', 'Monday');
    const keys =
      'Name = Fähre\nEmail = ann@example.org\nEmailLink = bo@example.org\nIgnore = days.ignore\nHicolor = yellow';
    const list = watchList(`URL = ${site.url('/pier/')}\n${keys}`, { env: smtp.env });
    await list.check();
    expect(smtp.mails).toEqual([]);
    site.routes['/pier/'] = page('ten', 'Tuesday');
    expect(await list.check()).toMatchObject({ status: 0, statuses: ['changed'], stderr: '' });

    const [full, bare] = smtp.mails;
    expect(full.recipients).toEqual(['ann@example.org']);
    expect(full.subject).toMatch(
      /^Fähre - [1-9]\d? [A-Z][a-z]{2} \d\d \([A-Z][a-z]{2}\): Ferry at nine.* → Ferry at ten/,
    );
    expect(bare.subject).toMatch(/^Fähre - .*\)$/);
    expect(full.html).toMatch(/<ins [^>]*style="[^"]*#ffff99[^>]*>ten<\/ins>/);
    expect(full.html).toContain(`href="${site.url('/pier/times')}"`);
    expect(full.html).toContain(`src="${site.url('/boat.png')}"`);
    expect(full.html).not.toMatch(/<script|onclick|<form|<iframe|Monday/);
    expect(full.text).toMatch(/Now: Ferry at ten.*\nWas: Ferry at nine/);
    expect(full.text).not.toContain('Tuesday');
    expect(bare).toMatchObject({ recipients: ['bo@example.org'], html: false });
    expect(bare.text.trim()).toBe(`Fähre has changed.\n${site.url('/pier/')}`);
  });

  test('Diff = none always sends, here through sendmail', async (context) => {
    const { site } = await servers(context);
    const files = { 'bin/sendmail': '#!/bin/sh\necho "$@" >> "$HOME/arguments"\ncat > "$HOME/message"\n' };
    const list = watchList(`URL = ${site.url()}\nDiff = none\nEmail = root`, { files });
    chmodSync(join(list.home, 'bin/sendmail'), 0o755);
    list.env.PATH = `${list.home}/bin:${process.env.PATH}`;
    expect((await list.check()).statuses).toEqual(['new']);
    expect((await list.check()).statuses).toEqual(['same']);
    expect(readFileSync(join(list.home, 'arguments'), 'utf8')).toMatch(/^(?:-i .*root\n){2}$/);
    const { html, text } = await simpleParser(readFileSync(join(list.home, 'message')));
    expect(html).toContain('<p>Ferry at nine</p>');
    expect(text).toContain('Ferry at nine');
  });

  test('a failure warns once, and once more on recovery', async (context) => {
    const { site, smtp } = await servers(context);
    const sections = `Email = ann@example.org\n\nURL = ${site.url('/x')}\nName = Pier\n\nURL = ${site.url('/x')}\nEmailError = 0`;
    const list = watchList(sections, { env: smtp.env });
    await list.check();
    await list.check();
    site.routes['/x'] = '<p>Back';
    await list.check();
    expect(smtp.mails.map(({ subject }) => subject.split(' - ')[0])).toEqual([
      'Warning: Pier could not be checked',
      'Pier can be checked again',
    ]);
    expect(smtp.mails[0].text).toContain('HTTP 404');
  });

  test('the outbox keeps a letter until it arrives, and a bad address holds up no other', async (context) => {
    const { site, smtp } = await servers(context);
    const list = watchList(`URL = ${site.url()}\nEmailLink = nobody@example.org, ann@example.org`, { env: smtp.env });
    await list.check();
    site.routes['/'] = '<p>Ferry at ten';
    smtp.refusing = true;
    expect(await list.check()).toMatchObject({ status: 1, stderr: expect.stringMatching(/Try again later.*\n +Kept/) });
    smtp.refusing = false;
    expect(await list.check()).toMatchObject({ statuses: ['same'], stderr: expect.stringContaining('No such user') });
    expect(smtp.mails.map(({ recipients }) => recipients)).toEqual([['ann@example.org']]);
    expect(readdirSync(join(list.store, 'outbox'))).toHaveLength(1);
  });

  test('webhooks and the Atom file get the change, and its text stays text', async (context) => {
    const { site } = await servers(context);
    const posts = {};
    let status = 500;
    site.routes['*'] = async (request, response) => {
      posts[request.url.split('/')[1]] = { headers: request.headers, body: await readText(request) };
      response.writeHead(status).end();
    };
    const hooks = ['json', 'ntfy', 'slack', 'discord'].map((kind) => `Webhook = ${kind} ${site.url(`/${kind}/t0ken`)}`);
    const list = watchList(`URL = ${site.url()}\nName = Fähre <!here>\nFeed = out/changes.atom\n${hooks.join('\n')}`);
    const feed = () => parseAtomFeed(readFileSync(join(list.home, 'out/changes.atom'), 'utf8'));
    await list.check();
    expect(feed().entries).toBeUndefined();
    site.routes['/'] = '<p>Ferry @everyone &lt;!channel> [a](b) &lt;b> nine';
    expect((await list.check()).stderr).toMatch(/^The webhook at [\d.:]+ answered HTTP 500\.\n/);
    status = 204;
    expect((await list.check()).status).toBe(0);

    const after = 'Ferry @everyone <!channel> [a](b) <b> nine';
    expect(JSON.parse(posts.json.body)).toMatchObject({ event: 'changed', url: site.url(), changes: [{ after }] });
    expect(posts.ntfy.body).toContain(after);
    expect(posts.ntfy.headers.title).toBe(`=?UTF-8?B?${Buffer.from('Fähre <!here> has changed').toString('base64')}?=`);
    expect(posts.slack.body).toContain('&lt;!channel&gt;');
    expect(posts.slack.body).not.toContain('<!');
    const discord = JSON.parse(posts.discord.body);
    expect(discord.allowed_mentions).toEqual({ parse: [] });
    expect(discord.content).toContain(String.raw`\@everyone \<!channel\> \[a\](b)`);

    site.routes['/'] = '<p>No ferry';
    await list.check();
    const { entries } = feed();
    expect(entries.map(({ title }) => title.value)).toEqual(Array(2).fill('Fähre <!here> has changed'));
    expect(entries[1].content.value).toContain('<p>Now: Ferry @everyone &lt;!channel&gt; [a](b) &lt;b&gt; nine<br>');
  });

  test('a file that Sitewake did not write is not taken for the feed', async (context) => {
    const { site } = await servers(context);
    const list = watchList(`URL = ${site.url()}\nFeed = notes.xml`, { files: { 'notes.xml': 'Mine' } });
    expect((await list.check()).stderr).toContain('not a feed that Sitewake wrote');
    expect(readFileSync(join(list.home, 'notes.xml'), 'utf8')).toBe('Mine');
  });

  test('a local user’s name is an address over SMTP too', async (context) => {
    const { smtp } = await servers(context);
    const list = watchList('', { env: { SITEWAKE_SMTP_URL: `smtp://127.0.0.1:${smtp.port}` } });
    expect((await list.start('--test-mail', 'root')).status).toBe(0);
    expect(smtp.mails.map(({ to }) => to.text)).toEqual(['root@localhost']);
  });

  test('the host keeps the SMTP password, and gives it only to its own server over verified TLS', async (context) => {
    const tls = makeCertificate();
    const keys = { key: readFileSync(tls.keyFile), cert: readFileSync(tls.certFile) };
    const { smtp } = await servers(context, { login: 'ann@example.org:secret', ...keys });
    const host = startHost({ env: { NODE_EXTRA_CA_CERTS: tls.certFile } });
    context.onTestFinished(host.close);
    const server = { host: 'localhost', port: smtp.port, security: 'starttls', user: 'ann@example.org' };
    await host.call('mail.save', { server: { ...server, password: 'secret' } });
    await host.call('mail.save', { server });
    expect(await host.call('mail.setup')).toMatchObject({ server, hasPassword: true });
    const alert = {
      kind: 'changed',
      name: 'Pier\r\nBcc: eve@example.org',
      url: 'http://pier.test/',
      at: 904_900_000_000,
    };
    await host.call('mail.send', { alert, to: { kind: 'mail', to: 'bo@example.org' } });
    expect(smtp.mails).toMatchObject([{ recipients: ['bo@example.org'], from: { value: [{ address: server.user }] } }]);
    expect(smtp.mails[0].subject).toMatch(/^Pier Bcc: eve@example.org - [34] Sep 98 \((?:Thu|Fri)\)$/);
    expect(JSON.stringify(host.messages)).not.toContain('secret');
    const [file] = readdirSync(host.home, { recursive: true }).filter((name) => name.endsWith('mail.json'));
    expect(statSync(join(host.home, file)).mode & 0o077).toBe(0);

    const untrusting = watchList('', { env: { SITEWAKE_SMTP_URL: `smtp://ann:secret@localhost:${smtp.port}` } });
    const { status, stderr } = await untrusting.start('--test-mail', 'bo@example.org');
    expect([status, stderr]).toEqual([2, expect.stringMatching(/certificate.*NODE_EXTRA_CA_CERTS/)]);
    await host.call('mail.save', { server: { ...server, host: '127.0.0.1' } });
    expect(await host.call('mail.setup')).toMatchObject({ hasPassword: false });

    await host.call('feed.add', { alert });
    await host.call('feed.add', { alert });
    expect(parseAtomFeed(readFileSync(join(host.home, 'Sitewake/changes.atom'), 'utf8')).entries).toHaveLength(1);
  });

  test('mail settings of version 1 open', async () => {
    const stored = readFileSync(join(import.meta.dirname, '../../fixtures/formats/mail-1.json'));
    const host = startHost({ home: scratch({ '.config/sitewake/mail.json': stored }) });
    expect(await host.call('mail.setup')).toMatchObject({
      server: { port: 465 },
      from: 'ann@example.org',
      hasPassword: true,
    });
    await host.close();
  });
});
