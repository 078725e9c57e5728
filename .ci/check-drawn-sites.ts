// Watches and plucks the four built sites that lie beside the project, without saying which of them scripts draw.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import mime from 'mime';
import { sitewake } from '../test/support/command.ts';
import { scratch } from '../test/support/scratch.ts';
import { startSite } from '../test/support/servers/site.ts';
import { watchList } from '../test/support/watch-list.ts';

const unpacked = scratch();
execFileSync('tar', ['xf', join(process.argv[2], 'cases/built-sites.tar.xz'), '-C', unpacked]);
const root = join(unpacked, 'built-sites');
const sites: Record<string, { home: string; clicks: string[][]; fallback?: string }> = JSON.parse(
  readFileSync(join(root, 'sites.json'), 'utf8'),
);

for (const [name, { home, clicks, fallback }] of Object.entries(sites)) {
  let isEdited = false;
  const site = await startSite({
    '*'(request, response) {
      const path = join(root, name, decodeURIComponent(new URL(request.url, 'http://site').pathname));
      const file = [path, `${path}.html`, join(path, 'index.html'), fallback && join(root, name, fallback)].find(
        (each) => each && statSync(each, { throwIfNoEntry: false })?.isFile(),
      );
      if (!file) return response.writeHead(404).end();
      const text = readFileSync(file, 'latin1');
      response.writeHead(200, { 'content-type': mime.getType(file) ?? 'text/plain' });
      // The word keeps its length, which the data of Next.js states.
      return response.end(isEdited ? text.replace(/MARK(?=[A-Z]{4})/g, 'MOVE') : text, 'latin1');
    },
  });
  try {
    const steps = clicks.map(([link]) => `Step = click text=${link}\n`).join('');
    const list = watchList(`URL = ${site.url()}\nName = home\n\nURL = ${site.url()}\nName = clicked\n${steps}`);
    for (const status of ['new', 'same']) {
      const { statuses, watches } = await list.check();
      assert.deepEqual(statuses, [status, status], `${name}: ${JSON.stringify(watches)}`);
    }
    isEdited = true;
    const { watches } = await list.check();
    assert.match(watches[0].summary ?? '', new RegExp(home.replace('MARK', 'MOVE')), `${name}: the home page`);
    assert.match(
      watches[1].summary ?? '',
      new RegExp(clicks.at(-1)[1].replace('MARK', 'MOVE')),
      `${name}: after steps`,
    );

    writeFileSync(join(list.home, 'c'), `name home\nurl ${site.url()}\nregex >[^<]*(MOVEHOME)\n`);
    const plucked = await sitewake(['pluck', '-c', 'c', '-f', 'csv'], { home: list.home });
    assert.match(plucked.stdout, /MOVEHOME/, `${name}: ${plucked.stderr}`);
    console.log(`${name}: watched, stepped through and plucked`);
  } finally {
    await site.stop();
  }
}
