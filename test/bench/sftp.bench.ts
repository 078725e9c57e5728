import { join } from 'node:path';
import { scratch } from '../support/scratch.ts';
import { freePort } from '../support/servers/ftp-servers.ts';
import { type SshTestServer, startSshd } from '../support/servers/ssh-server.ts';
import { BEHIND_LAG, startLag } from './lag.ts';
import { report } from './measure.ts';
import { against, RTT_MS, smallSite, type Tool, timeCopy, writeLargeFile } from './timed-copy.ts';

/** ssh finds its files through the system's list of users and not through HOME, so it is given all of them. */
function peersOf({ port, user, key, knownHost }: SshTestServer) {
  const knownHosts = join(scratch({ known_hosts: knownHost }), 'known_hosts');
  const settings = [`Port ${port}`, `User ${user}`, `IdentityFile ${key.file}`, `UserKnownHostsFile ${knownHosts}`];
  const config = join(scratch({ config: [...settings, 'IdentityAgent none', 'BatchMode yes'].join('\n') }), 'config');
  return {
    rclone: (_server, local, remote, isUp) => {
      const sides = [local, `:sftp,host=127.0.0.1,port=${port},user=${user},key_file=${key.file}:${remote}`];
      return ['rclone', ['sync', ...(isUp ? sides : sides.reverse())]];
    },
    lftp: (_server, local, remote, isUp) => {
      const open = `set sftp:connect-program "ssh -a -x -F ${config}"; open -u ${user}, sftp://127.0.0.1:${port}`;
      return ['lftp', ['-c', `${open}; mirror -P8 ${isUp ? `-R ${local} ${remote}` : `${remote} ${local}`}`]];
    },
    sftp: (_server, local, remote, isUp) => {
      const batch = scratch({ batch: isUp ? `put -r ${local} ${remote}` : `get -r ${remote} ${local}` });
      return ['sftp', ['-F', config, '-b', join(batch, 'batch'), '127.0.0.1']];
    },
  } satisfies Record<string, Tool>;
}

async function smallFiles(server: SshTestServer) {
  const { rclone, lftp } = peersOf(server);
  smallSite(join(server.root, 'small'));
  for (const task of ['up', 'down', 'unchanged'] as const) {
    const { ours, theirs } = await against(lftp, server, 'small', task);
    report(`OpenSSH, 300 files ${task}`, ours / 1000, 's');
    report('  against lftp mirror -P8', theirs / ours, '×', { atLeast: 2 });
    const { ms, isCutOff } = await timeCopy(rclone, server, 'small', task, ours * 10);
    report(`  against rclone with its defaults${isCutOff ? ' (cut off, so at least)' : ''}`, ms / ours, '×', {
      atLeast: task === 'unchanged' ? 2 : 4,
    });
  }
}

async function largeFile(server: SshTestServer) {
  writeLargeFile(server);
  for (const task of ['up', 'down'] as const) {
    const { ours, theirs } = await against(peersOf(server).sftp, server, 'large', task);
    report(`OpenSSH, one file of 512 MB ${task}`, 512_000 / ours, 'MB/s');
    report("  its time against that of OpenSSH's sftp", ours / theirs, '×', { atMost: 1.3 });
  }
}

/** `PARTS=small` or `PARTS=large` runs only that. */
export default async function () {
  const port = await freePort();
  const server = await startSshd({ host: BEHIND_LAG, port });
  const lag = await startLag(RTT_MS, [port]);
  try {
    for (const [name, part] of Object.entries({ small: smallFiles, large: largeFile })) {
      if (process.env.PARTS?.split(',').includes(name) ?? true) await part(server);
    }
  } finally {
    await lag.stop();
    await server.stop();
  }
}
