import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sitewake } from '../../support/command.ts';
import { writeFiles } from '../../support/folders.ts';
import { scratch } from '../../support/scratch.ts';
import { startVsftpd } from '../../support/servers/ftp-servers.ts';
import { startProftpd, startPureFtpd } from '../../support/servers/hosting-servers.ts';
import { smallDisk } from '../../support/small-disk.ts';
import { codesOf } from '../../support/sync-pair.ts';

const SERVERS = { ProFTPD: startProftpd, 'Pure-FTPd': startPureFtpd, vsftpd: startVsftpd };

test.each(Object.keys(SERVERS))('a full disk under %s is named, and keeps no temporary file', async (name) => {
  const disk = await smallDisk('256k');
  writeFiles(disk.seen, { 'index.html': 'old' });
  const server = await SERVERS[name]({ root: disk.home, launcher: disk.launcher });
  onTestFinished(server.stop);
  // The first fits into the sockets' buffers, and the second breaks off on its way.
  for (const size of [400_000, 30_000_000]) {
    const home = scratch({ 'site/film.bin': Buffer.alloc(size, 'film') });
    const { status, stdout } = await sitewake(['sync', join(home, 'site'), server.url(), '--json'], { home });
    expect([status, codesOf(JSON.parse(stdout).failed)]).toEqual([1, { 'film.bin': 'disk-full' }]);
    expect(readdirSync(disk.seen)).toEqual(['index.html']);
  }
});
