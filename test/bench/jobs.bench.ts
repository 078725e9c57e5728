import assert from 'node:assert/strict';
import { sitewake, start } from '../support/command.ts';
import { startHost } from '../support/host.ts';
import { DOCS } from './debian-docs.ts';
import { race, report } from './measure.ts';
import { startNginx } from './nginx.ts';

const WHOLE_SITE = /1,\d{3} files downloaded/;

async function withHost(work: (host: ReturnType<typeof startHost>) => Promise<unknown>) {
  const host = startHost();
  await work(host).finally(host.close);
}

export default async function () {
  const starts = await race(
    {
      node: () => start(process.execPath, ['-e', '']),
      host: () => withHost(({ call }) => call('host.hello', { protocol: 1 })),
    },
    15,
  );
  report('starting and greeting the host, over a bare Node start', starts.host / starts.node, '×', { atMost: 2.5 });

  const nginx = await startNginx(DOCS.postgresql);
  const job = { kind: 'mirror', urls: [nginx.url('/')], folder: 'copy' };
  const mirrors = await race({
    command: async () => assert.match((await sitewake(['mirror', nginx.url('/'), 'copy'])).stdout, WHOLE_SITE),
    host: () =>
      withHost(async ({ call }) => {
        const { lastRun } = await call('jobs.run', await call('jobs.save', { name: 'Docs', job }));
        assert.match(lastRun.text, WHOLE_SITE);
      }),
  });
  await nginx.stop();
  report('the PostgreSQL docs as a saved job, over `sitewake mirror`', mirrors.host / mirrors.command, '×', {
    atMost: 1.2,
  });

  await withHost(async ({ call }) => {
    const block = (_, index: number) => `[HTTP]\nURL=http://site${index}.test\nLOCATION=site${index}\n[END]\n`;
    const text = Array.from({ length: 1000 }, block).join('');
    const { importing } = await race({ importing: () => call('jobs.import', { fileName: 'WEBUTIL.INI', text }) }, 1);
    const { listing } = await race({ listing: () => call('jobs.list') }, 5);
    report('importing a WEBUTIL.INI of 1,000 blocks', importing, 'ms');
    report('listing 1,000 saved jobs', listing, 'ms');
  });
}
