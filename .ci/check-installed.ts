// Runs an installed command on the work that loads the most: a worker, a browser, jsdom and the SSH library.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { start } from '../test/support/command.ts';
import { filesIn, writeFiles } from '../test/support/folders.ts';
import { fill, framed, STORY } from '../test/support/samples/drawn-pages.ts';
import { typeset } from '../test/support/samples/pdf.ts';
import { scratch } from '../test/support/scratch.ts';
import { startSite } from '../test/support/servers/site.ts';
import { startSmtp } from '../test/support/servers/smtp.ts';
import { startSshd } from '../test/support/servers/ssh-server.ts';

const [site, smtp, sshd] = await Promise.all([startSite(), startSmtp(), startSshd()]);
const home = sshd.setUp(scratch());

async function run(expectedStatus: number, ...args: string[]): Promise<string> {
  const { status, stdout, stderr } = await start(process.argv[2], args, { home, env: smtp.env });
  assert.equal(status, expectedStatus, `sitewake ${args.join(' ')}: ${stdout}${stderr}`);
  return stdout;
}

try {
  site.routes['/'] = framed(`${STORY}<div id="slot"></div>`, fill('/data'));
  writeFiles(home, { 'url.list': `URL = ${site.url()}\nEmail = ann@example.org\n` });
  for (const word of ['free', 'taken']) {
    site.routes['/data'] = `Berth nine is ${word}`;
    await run(0, 'watch', 'url.list');
  }
  assert.match(smtp.mails[0]?.html || 'No mail has the page.', /<ins[^>]*>\s*taken/);

  writeFiles(home, { 'old.pdf': typeset(['Open at nine']), 'new.pdf': typeset(['Open at ten']) });
  assert.match(await run(1, 'diff', 'old.pdf', 'new.pdf'), /\{\+ten\+\}/);

  writeFiles(home, { 'public/index.html': 'Welcome' });
  await run(0, 'sync', 'public', sshd.url('www'));
  assert.deepEqual(filesIn(join(sshd.root, 'www')), { 'index.html': 'Welcome' });
} finally {
  await Promise.all([site.stop(), smtp.stop(), sshd.stop()]);
}
