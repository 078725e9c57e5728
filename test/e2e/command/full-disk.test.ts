import { describe, expect, onTestFinished, test } from 'vitest';
import { filesIn, writeFiles } from '../../support/folders.ts';
import { startPyftpdlib } from '../../support/servers/ftp-servers.ts';
import { startSite } from '../../support/servers/site.ts';
import { smallDisk } from '../../support/small-disk.ts';

const page = (edition: string) =>
  `<title>${edition}</title><h1>${edition}</h1><p>${'Harbour news. '.repeat(3000)}<p>That was the ${edition}.`;

interface Case {
  /** `web` and `ftp` serve the page, which also lies in `now.html`. */
  setUp(places: { web: string; ftp: string; home: string }): { args: string[]; files?: Record<string, string> };
  /** The files that hold the result. */
  result: RegExp;
  /** The exit status when it has taken in the new edition. */
  success?: number;
}

const CASES: Record<string, Case> = {
  watch: {
    setUp: ({ web }) => ({ args: ['watch', '--store', 'store'], files: { 'url.list': `URL = ${web}` } }),
    result: /^store\/(watches|changes)\//,
  },
  pluck: {
    setUp: ({ web }) => ({
      args: ['pluck', '-c', 'targets', '-t', 'template', '-s', 'cache', '-o', 'daily.html'],
      files: {
        targets: `name news\nurl ${web}\nregex <h1>(.*?)</h1>\nfields title\n`,
        template: '<pluck name=news>title</pluck>',
      },
    }),
    result: /^(daily.html|cache\/news)$/,
  },
  mirror: { setUp: ({ web }) => ({ args: ['mirror', web, 'copy'] }), result: /^copy\/index.html$/ },
  grab: { setUp: ({ web }) => ({ args: ['grab', '-o', 'saved', web] }), result: /^saved.html$/ },
  sync: { setUp: ({ ftp }) => ({ args: ['sync', ftp, 'copy'] }), result: /^copy\// },
  run: {
    setUp: ({ web, ftp }) => ({
      args: ['run'],
      files: {
        'WEBUTIL.INI': `[MAIN]\nLOG=run.log\n[END]\n[HTTP]\nURL=${web}\nLOCATION=web\n[END]
[FTP]\nURL=${ftp}\nTRANSFER=/*.*,./ftp/,IFMOD\n[END]`,
      },
    }),
    result: /^(web|ftp)\/index.html$/,
    success: 1,
  },
  'map -o': { setUp: ({ web }) => ({ args: ['map', web, '-o', 'site.iod'] }), result: /^site.iod$/ },
  'diff -o': {
    setUp: () => ({ args: ['diff', 'then.html', 'now.html', '-o', 'out.html'], files: { 'then.html': page('past') } }),
    result: /^out.html$/,
    success: 1,
  },
  jobs: {
    setUp({ web, ftp, home }) {
      const { hostname: host, port, username: user, password } = new URL(ftp);
      const saved = (id: string, job: object) => [
        `.local/share/sitewake/jobs/${id}.json`,
        JSON.stringify({ format: 'sitewake-job', version: 1, id, name: id, job, createdAt: 1, everyMs: 0 }),
      ];
      const server = { host, port: Number(port), user, password };
      const jobs = [
        saved('mirrored', { kind: 'mirror', urls: [web], folder: `${home}/Sitewake/web` }),
        saved('syncdown', { kind: 'sync', server, local: `${home}/Sitewake/ftp`, direction: 'download' }),
      ];
      return { args: ['jobs', '--run'], files: Object.fromEntries(jobs) };
    },
    result: /^Sitewake\/(web|ftp)\/index.html$/,
  },
};

describe.each(Object.entries(CASES))('%s', (_name, { setUp, result, success = 0 }) => {
  test('on a full disk names the cause and loses nothing, and with room again succeeds', async () => {
    const [disk, ftp, site] = [await smallDisk('2m'), await startPyftpdlib(), await startSite()];
    onTestFinished(() => Promise.all([site.stop(), ftp.stop()]).then());
    const { args, files = {} } = setUp({ web: site.url(), ftp: ftp.url(), home: disk.home });
    const publish = (edition: string, year: number) => {
      site.routes['/'] = page(edition);
      writeFiles(ftp.root, { 'index.html': page(edition) }, new Date(year, 0));
      writeFiles(disk.seen, { 'now.html': page(edition) });
    };
    const results = () => Object.entries(filesIn(disk.seen)).filter(([path]) => result.test(path));
    writeFiles(disk.seen, files);
    publish('morning', 2020);
    expect((await disk.sitewake(args)).status).toBe(success);
    const before = results();
    expect(before).not.toEqual([]);

    publish('evening', 2021);
    // With no room at all, and with room for the bookkeeping but not for the page.
    for (const spare of /^(pluck|map)$/.test(args[0]) ? [0] : [0, 24_000]) {
      disk.fill(spare);
      const { status, stdout, stderr } = await disk.sitewake(args);
      expect(stdout + stderr).toContain('the disk is full');
      expect(stdout + stderr).not.toMatch(/ENOSPC|\n +at /);
      expect(status).not.toBe(success);
      expect(results()).toEqual(before);
      disk.free();
    }

    expect((await disk.sitewake(args)).status).toBe(success);
    expect(results().join()).toContain('evening');
  });
});
