import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { SITEWAKE, start } from '../../support/command.ts';
import { startSite } from '../../support/servers/site.ts';
import { watchList } from '../../support/watch-list.ts';

const site = await startSite();
afterAll(site.stop);
const sections = (paths) => paths.map((path) => `URL = ${site.url(path)}\nName = ${path}`).join('\n\n');

/** Loaded into the command, it kills it just before its nth step that changes a file's name. */
const KILLER = `const fs = require('node:fs');
  let left = Number(process.env.KILL_AT);
  for (const [module, name] of [[fs, 'renameSync'], [fs.promises, 'unlink']]) {
    const real = module[name];
    module[name] = (...args) => (--left === 0 ? process.kill(process.pid, 'SIGKILL') : real(...args));
  }`;

describe.concurrent('sitewake watch survives', () => {
  test('a kill before each step of storing and telling a change', async () => {
    let text = 'Ferry at nine';
    let posts = 0;
    site.routes['/step'] = (_request, response) => response.end(`<p>${text}`);
    site.routes['/step-hook'] = (_request, response) => response.end(String(++posts));
    const list = watchList(`${sections(['/step'])}\nWebhook = ${site.url('/step-hook')}`, {
      files: { 'kill.cjs': KILLER },
    });
    list.env.NODE_OPTIONS = `--require ${join(list.home, 'kill.cjs')}`;
    await list.check();
    let step = 1;
    for (; ; step++) {
      [text, posts, list.env.KILL_AT] = [`Ferry at pier ${step}`, 0, String(step)];
      if ((await list.start()).status !== null) break;
      const sentBefore = posts;
      list.env.KILL_AT = '0';
      const [watch] = (await list.check()).watches;
      expect(watch, `step ${step}`).toMatchObject({ status: 'changed', summary: expect.stringContaining(text) });
      expect(readFileSync(watch.page, 'utf8')).toContain('<ins');
      expect(posts).toBeGreaterThan(0);
      expect(posts - sentBefore).toBeLessThan(2);
    }
    expect(step).toBeGreaterThan(6);
    expect(readdirSync(list.store, { recursive: true }).filter((name) => /\.\d+$/.test(name))).toEqual([]);
  });

  test('kills at random points of a run of many', async () => {
    const paths = Array.from({ length: 40 }, (_, index) => `/many-${index}`);
    let [running, countdown] = [undefined, 0];
    const serve = (text) => (_request, response) => {
      if (--countdown === 0) running.child.kill('SIGKILL');
      response.end(text);
    };
    const list = watchList(sections(paths));
    for (const path of paths) site.routes[path] = serve('<p>Before');
    await list.check();
    for (const path of paths) site.routes[path] = serve('<p>After');
    for (countdown of fc.sample(fc.integer({ min: 8, max: 39 }), 3)) {
      running = list.start();
      expect((await running).status).toBeNull();
    }
    countdown = 0;
    expect((await list.check()).statuses).toEqual(paths.map(() => 'changed'));
  });

  test('two runs at once, of which one tells the change', async () => {
    site.routes['/both'] = '<p>Before';
    const list = watchList(sections(['/both']));
    await list.check();
    site.routes['/both'] = '<p>After';
    const runs = await Promise.all([list.check(), list.check()]);
    expect(runs.flatMap(({ statuses }) => statuses).sort()).toEqual(['changed', 'same']);
  });

  test('output that cannot be written', async () => {
    site.routes['/full'] = '<p>Before';
    const list = watchList(sections(['/full']));
    await list.check();
    site.routes['/full'] = '<p>After';
    const inShell = (script) =>
      start('sh', ['-c', script, process.execPath, SITEWAKE, 'watch', '--store', 'store'], list);
    expect((await inShell('exec "$0" "$@" > /dev/full')).stderr).toContain('the disk is full');
    expect((await list.check()).statuses).toEqual(['changed']);
  });

  test('a compression bomb and deep nesting, while the other pages go on', async () => {
    const bomb = Buffer.concat(Array(2000).fill(gzipSync(Buffer.alloc(1 << 20, 'a'))));
    site.routes['/bomb'] = (_request, response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(bomb);
    Object.assign(site.routes, { '/deep': `${'<div>'.repeat(100_000)}Deep`, '/fine': '<p>Fine' });
    const { watches } = await watchList(sections(['/bomb', '/deep', '/fine'])).check();
    expect(watches.map(({ status, code }) => code ?? status)).toEqual(['too-large', 'too-deep', 'new']);
  });

  test('a file from a newer version or a damaged one, which it leaves as it is', async () => {
    const paths = ['/newer', '/damaged'];
    for (const path of paths) site.routes[path] = '<p>Ferry';
    const list = watchList(sections(paths));
    await list.check();
    const [damaged, newer] = readdirSync(join(list.store, 'watches')).map((name) => join(list.store, 'watches', name));
    writeFileSync(damaged, readFileSync(damaged).subarray(0, -6));
    writeFileSync(newer, '{"format":"sitewake-watch","version":2}\n');
    const { watches } = await list.check();
    expect(watches.map(({ error }) => error)).toEqual([
      expect.stringContaining('newer Sitewake'),
      expect.stringContaining('Delete it to start this watch afresh'),
    ]);
    expect(readFileSync(newer, 'utf8')).toContain('"version":2');
  });

  test('with the stored formats of version 1', async () => {
    // The proxy stands in for the site, whose address is part of the stored names.
    const proxy = await startSite({ '*': (_request, response) => response.end('<p>Ferry at eleven') });
    const list = watchList(
      `URL = http://pier.test/\nPrefix = pier\nFeed = changes.atom\nProxy = 127.0.0.1:${proxy.port}`,
    );
    cpSync(join(import.meta.dirname, '../../fixtures/formats/watch-store-1'), list.store, { recursive: true });
    const { watches, stderr } = await list.check();
    await proxy.stop();
    expect(stderr).toBe('');
    expect(watches).toMatchObject([{ status: 'changed', summary: 'Ferry at ten → Ferry at eleven' }]);
    expect(watches[0].earlierPages).toHaveLength(1);
    expect(readFileSync(join(list.home, 'changes.atom'), 'utf8')).toContain('Was: Ferry at nine');
  });
});
