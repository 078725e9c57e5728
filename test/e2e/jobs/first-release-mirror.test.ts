import { mkdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { site as siteOf } from '../../support/http-client.ts';
import { host } from '../../support/job-host.ts';
import { filesIn, tagged } from '../../support/mirror.ts';
import { firstReleaseSite } from '../../support/samples/first-release-site.ts';
import { scratch } from '../../support/scratch.ts';

async function firstReleaseHome() {
  const [site, home] = [await siteOf(firstReleaseSite()), scratch()];
  const files = JSON.parse(readFileSync('test/fixtures/formats/mirror-job-home-1.json', 'utf8'));
  // The records come last, as they do in a run.
  for (const path of Object.keys(files).sort().reverse()) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(
      join(home, path),
      files[path].replaceAll('$HOME', home).replaceAll('$SITE', `127.0.0.1:${site.port}`),
    );
  }
  const folder = join(home, 'Sitewake/club');
  const contents = () =>
    Object.fromEntries(filesIn(folder).map((path) => [path, readFileSync(join(folder, path), 'utf8')]));
  const started = host(home);
  const [job] = await started.jobs();
  const update = async () => (await started.call('jobs.run', { id: job.id })).lastRun;
  return { ...started, site, folder, contents, job, update };
}

test('a saved job and its mirror from the first release carry on, and only what changed is downloaded', async () => {
  const { site, contents, job, update, call } = await firstReleaseHome();
  expect(job).toMatchObject({ name: 'Club', everyMs: 86_400_000, hasCopy: true, lastRun: { outcome: 'done' } });
  expect(await call('jobs.open', { id: job.id, served: false })).toMatch(/club\/club\/index\.html$/);
  const { results } = await call('copy.search', { id: job.id, query: 'euros', limit: 5 });
  expect(results).toMatchObject([{ path: 'club/fees.html', url: site.url('/club/fees') }]);
  const before = contents();
  expect(await update()).toMatchObject({ outcome: 'done', text: expect.not.stringMatching(/[1-9] files? downloaded/) });
  const unconditional = site.requests.filter(({ headers }) => !headers['if-none-match']).map(({ url }) => url);
  expect(unconditional.sort()).toEqual(['/club/latest', '/club/plain', '/robots.txt']);
  expect(contents()).toEqual(before);

  site.routes['/club/list?page=2'] = tagged('<p>Second page, longer');
  expect((await update()).text).toMatch(/^1 file downloaded/);
  expect(contents()).toEqual({ ...before, 'club/list_page=2.html': expect.stringContaining('longer') });
});

test('damage to a mirror from the first release is repaired', async () => {
  const { folder, contents, update } = await firstReleaseHome();
  const before = contents();
  truncateSync(join(folder, 'look.css'));
  truncateSync(join(folder, 'club/fees.html'), 12);
  writeFileSync(join(folder, 'logo.png'), 'B picture');
  expect((await update()).text).toMatch(/^3 files downloaded/);
  expect(contents()).toEqual(before);
});
