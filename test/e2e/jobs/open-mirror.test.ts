import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { site as siteOf } from '../../support/http-client.ts';
import { host, mirror } from '../../support/job-host.ts';

async function opened(call, { id }) {
  const file = readFileSync(new URL(await call('jobs.open', { id, served: false })), 'utf8');
  const url = await call('jobs.open', { id, served: true });
  const { headers } = await fetch(url, { redirect: 'manual' });
  const cookie = headers.get('set-cookie').split(';')[0];
  expect(await (await fetch(new URL(headers.get('location'), url), { headers: { cookie } })).text()).toBe(file);
  return file;
}

test("after a mirror's address is edited, it is not done, and Open shows the new site", async () => {
  const { save, call } = host();
  const other = await siteOf({ '/': '<title>Lighthouse</title>' });
  const { id } = await call('jobs.run', await save(mirror()));
  expect((await save(mirror(), { id, name: 'Renamed' })).lastRun.outcome).toBe('done');
  expect((await save(mirror({ urls: [other.url('/?utm_source=x#top')] }), { id })).lastRun).toBeUndefined();
  await expect(call('jobs.open', { id, served: false })).rejects.toMatchObject({ code: 'no-copy' });
  await call('jobs.run', { id });
  expect(await opened(call, { id })).toContain('Lighthouse');
});

test('mirrors that share a folder each open their own pages', async () => {
  const { save, call } = host();
  const site = await siteOf(
    Object.fromEntries([...'abcdef'].map((name) => [`/${name}/`, `<title>Page ${name}</title>`])),
  );
  const jobs = [];
  for (const names of ['a', 'b', 'cd', 'ef']) {
    jobs.push(await call('jobs.run', await save(mirror({ urls: [...names].map((name) => site.url(`/${name}/`)) }))));
  }
  const pages = await Promise.all(jobs.map((job) => opened(call, job)));
  expect(pages.map((page) => page.match(/Page \w/g).join())).toEqual(['Page a', 'Page b', 'Page c', 'Page e,Page f']);
});
