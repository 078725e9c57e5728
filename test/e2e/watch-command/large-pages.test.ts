import { readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { LARGE_PAGES } from '../../support/samples/large-pages.ts';
import { startSite } from '../../support/servers/site.ts';
import { watchList } from '../../support/watch-list.ts';

const site = await startSite();
afterAll(site.stop);

/** A list of a large JSON file and a small page, and the function that gives both their next version. */
function largeAndSmall(name: string, { keys = '', files = {}, nodeOptions = '' }) {
  const list = watchList(`URL = ${site.url(`/${name}.json`)}\n${keys}\n\nURL = ${site.url(`/${name}`)}`, { files });
  list.env.NODE_OPTIONS = nodeOptions.replace('HOME', list.home);
  function publish(version: number) {
    const body = LARGE_PAGES.JSON.make(1_700_000, version);
    site.routes[`/${name}.json`] = (_request, response) =>
      response.writeHead(200, { 'content-type': 'application/json' }).end(body);
    site.routes[`/${name}`] = (_request, response) => response.end(`<p>Boats in the harbour: ${version}`);
    return list.check();
  }
  return { list, publish };
}

test.concurrent('a large file that mostly changed is reported in little memory, from one request', async () => {
  const { publish } = largeAndSmall('fits', { nodeOptions: '--max-old-space-size=160' });
  await publish(1);
  const { statuses, watches } = await publish(2);
  expect(statuses).toEqual(['changed', 'changed']);
  expect(readFileSync(watches[0].page, 'utf8').slice(-2000)).toContain('data-sitewake-mark="added"');
  expect(site.requests.filter(({ url }) => url === '/fits.json')).toHaveLength(2);
});

test.concurrent('a page that runs out of memory fails alone, and keeps its last copy', async () => {
  // A condition needs the whole file to be read.
  const { publish } = largeAndSmall('memory', { keys: 'Appears = sold', nodeOptions: '--max-old-space-size=64' });
  await publish(1);
  const { statuses, watches } = await publish(2);
  expect(statuses).toEqual(['failed', 'changed']);
  expect(watches[0]).toMatchObject({ code: 'too-large', error: expect.stringContaining('memory') });
  expect((await publish(1)).statuses).toEqual(['same', 'changed']);
});

/** Makes the comparing process spin for ever, and its parent's time limit pass at once. */
const STALL = `if (process.send) { if (process.env.STALL) for (;;); }
  else if (process.env.STALL) {
    const processes = require('node:child_process');
    const { fork } = processes;
    processes.fork = (file, options) => fork(file, { ...options, timeout: options.timeout && 1 });
  }`;

test.concurrent('a page that runs out of time fails alone', async () => {
  const { list, publish } = largeAndSmall('time', { files: { 'stall.cjs': STALL }, nodeOptions: '-r HOME/stall.cjs' });
  await publish(1);
  list.env.STALL = '1';
  const { statuses, watches } = await publish(2);
  expect(statuses).toEqual(['failed', 'changed']);
  expect(watches[0].code).toBe('too-slow');
});

test.concurrent('a large page that cannot be read fails alone', async () => {
  const { list, publish } = largeAndSmall('deep', {});
  await publish(1);
  site.routes['/deep'] = (_request, response) => response.end('<p>No boats today');
  site.routes['/deep.json'] = (_request, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end('<div>A deep page. '.repeat(6000));
  const { statuses, watches } = await list.check();
  expect(statuses).toEqual(['failed', 'changed']);
  expect(watches[0].code).toBe('too-deep');
});
