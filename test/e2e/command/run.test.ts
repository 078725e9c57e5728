import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { sitewake } from '../../support/command.ts';
import { site } from '../../support/http-client.ts';
import { scratch } from '../../support/scratch.ts';
import { startFtpProxy } from '../../support/servers/ftp-proxy.ts';
import { freePort, startPyftpdlib } from '../../support/servers/ftp-servers.ts';

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => !name.startsWith('.sitewake') && statSync(join(folder, name)).isFile())
    .sort();

/** A home that is also drive c:, with a WEBUTIL.INI as DOS would have saved it. */
function workplace(files = {}) {
  const home = scratch(files);
  const read = (name) => readFileSync(join(home, name), 'utf8');
  function run(blocks, args = [], env = {}) {
    const main = '[MAIN]\nLOG=c:\\logs\\run.log\nDEBUG_LOG=c:\\logs\\debug.log\nNAME=Me\nKEY=unregistered\n[END]\n';
    writeFileSync(join(home, 'webutil.ini'), `${main}${blocks}`.replaceAll('\n', '\r\n'));
    return sitewake(['run', '--drive', `c=${home}`, ...args], { home, env });
  }
  return { home, read, run, log: () => read('logs/run.log') };
}

async function ftpServer(files = {}) {
  const server = await startPyftpdlib({ files });
  onTestFinished(server.stop);
  function block(transfers, password = server.password) {
    const login = `URL=127.0.0.1\nPORT=${server.port}\nUSER=${server.user}\nPASSWORD=${password}`;
    return `[FTP]\n${login}\n${transfers.map((transfer) => `TRANSFER=${transfer}\n`).join('')}[END]\n`;
  }
  return { ...server, block, read: (name) => readFileSync(join(server.root, name), 'utf8') };
}

const http = (server, lines = '', flag = '') =>
  `[HTTP${flag}]\nURL=127.0.0.1/club/a.html\nPORT=${server.port}\nLOCATION=c:\\copy\n${lines}\n[END]\n`;

describe('[HTTP]', () => {
  const pages = () => ({
    '/club/a.html': '<a href="/b.html">b</a><img src="x.gif"><img src="y.png">',
    '/b.html': '<a href="c.html">c</a>',
    '/c.html': 'c',
    '/club/x.gif': 'x',
    '/club/y.png': 'y',
  });

  test('a block covers the host to its level, and clears only its own stale files', async () => {
    const server = await site(pages());
    const { home, run, read, log } = workplace({ 'copy/mine.txt': 'mine' });
    const block = http(server, 'LEVEL=2\nEXCLUDE=*.GIF;*.JPG');
    expect((await run(block)).status).toBe(1);
    expect(filesIn(join(home, 'copy'))).toEqual(['b.html', 'club/a.html', 'club/y.png', 'index.html', 'mine.txt']);
    expect(read('copy/club/a.html')).toContain('href="../b.html"');
    expect(read('logs/debug.log')).toMatch(/^C 127.0.0.1:\d+$[\s\S]*^R 200 /m);

    server.routes['/club/a.html'] = '<p>Moved on</p><img src="lost.png">';
    expect((await run(block)).status).toBe(5);
    expect(filesIn(join(home, 'copy'))).toEqual(['club/a.html', 'index.html', 'mine.txt']);
    expect(log().match(/.*lost\.png.*/g)).toEqual([
      expect.stringContaining(`Unable to find ${server.url('/club/lost.png')}`),
    ]);
  });

  test('IFMOD downloads nothing that is unchanged, and TRANSLATE=NO keeps the links', async () => {
    const page = '<a href="/elsewhere">link</a>';
    const server = await site({
      '/club/a.html': ({ headers }, response) =>
        response
          .writeHead(headers['if-none-match'] ? 304 : 200, { etag: '"1"', 'content-type': 'text/html' })
          .end(page),
    });
    const { run, read, log } = workplace();
    const block = http(server, 'IF_MOD=TRUE\nTRANSLATE=NO\nLEVEL=1\nSHORTNAMES=YES');
    expect([(await run(block)).status, (await run(block)).status]).toEqual([1, 0]);
    expect(read('copy/club/a.htm')).toBe(page);
    expect(log()).toContain('File not modified, skipping download');
  });

  test('flags come from arguments, the variable and files, and ! turns them round', async () => {
    const server = await site(pages());
    const { run } = workplace({ 'RUNME.NOW': '', 'folder/file': '' });
    const flags = ['arg', 'VAR', 'c:\\runme.now', '!c:\\runme.now', 'unset', '!unset', 'folder'];
    const blocks = flags.map((flag) => http(server, `NAME=<${flag}>\nLEVEL=1`, `::${flag}`)).join('');
    const { stdout } = await run(blocks, ['ARG'], { WEBUTIL: 'other var' });
    expect(stdout.match(/(?<=<).*(?=>$)/gm)).toEqual(['arg', 'VAR', 'c:\\runme.now', '!unset']);
  });

  test('nothing runs when a later line is wrong', async () => {
    const server = await site(pages());
    const { status, stderr } = await workplace().run(http(server) + http(server, 'LEVLE=2'));
    expect([status, server.requests]).toEqual([8, []]);
    expect(stderr).toContain('webutil.ini, line 17: unknown key "LEVLE". Did you mean "LEVEL"?');
  });

  test('Ctrl-C ends the run before the next block', async () => {
    const server = await site({ '/club/a.html': () => running.child.kill('SIGINT') });
    const running = workplace().run(http(server) + http(server, 'NAME=second'));
    const { status, stdout } = await running;
    expect(status).toBe(4);
    expect(stdout).not.toContain('second');
  });
});

describe('[FTP]', () => {
  test('transfers go both ways by wildcard, tree, size and name', async () => {
    const server = await ftpServer({
      'pub/a.txt': 'a',
      'pub/deep/b': 'b',
      'pub/big.bin': 'x'.repeat(2000),
      'pub/c.GIF': 'c',
    });
    const { home, run, read } = workplace({ 'files/One.ZIP': '1', 'files/two.arj': '2', 'files/sub/three.zip': '3' });
    const transfers = [
      'c:\\FILES\\*.zip,/in/',
      'c:\\files\\TWO.ARJ,in/second.arj',
      '/pub/*.*,c:\\got\\,TREE|MAXSIZE=1|EXCLUDE=*.gif;*.jpg',
    ];
    expect((await run(server.block(transfers))).status).toBe(3);
    expect(filesIn(join(server.root, 'in'))).toEqual(['One.ZIP', 'second.arj']);
    expect(filesIn(join(home, 'got'))).toEqual(['a.txt', 'deep/b']);
    expect(read('logs/debug.log')).toMatch(/^S PASS \*/m);
    expect(read('logs/debug.log') + read('logs/run.log')).not.toContain(server.password);
  });

  test('the file of passwords is uploaded only by name', async () => {
    const server = await ftpServer();
    const { stdout } = await workplace({ 'a.txt': 'a' }).run(server.block(['.\\*.*,/all/', '.\\WEBUTIL.INI,/named/']));
    expect(filesIn(server.root)).toEqual(['all/a.txt', 'named/webutil.ini']);
    expect(stdout).toMatch(/Skipped webutil.ini: .* give it a TRANSFER of its own/);
  });

  test('with -v, the terminal and the log each name a skipped file once', async () => {
    const server = await ftpServer();
    const { run, log } = workplace({ 'f/.env': '', 'f/old.env': '' });
    const { stdout, stderr } = await run(server.block(['c:\\f\\*.*,/']), ['-v']);
    for (const text of [stdout + stderr, log()]) expect(text.match(/\w*\.env/g).sort()).toEqual(['.env', 'old.env']);
  });

  test('a file is replaced only with IFMOD or OVERWRITE', async () => {
    const server = await ftpServer({ 'a.txt': 'old' });
    const { run } = workplace({ 'a.txt': 'newer' });
    const outcomes = [];
    for (const flag of ['', ',IFMOD', ',IFMOD', ',OVERWRITE']) {
      outcomes.push([(await run(server.block([`c:\\a.txt,/${flag}`]))).status, server.read('a.txt')].join(' '));
    }
    expect(outcomes).toEqual(['0 old', '2 newer', '0 newer', '2 newer']);
  });

  test('SYNCH lets each side lead for its pattern, and deletes only what both sides had', async () => {
    const server = await ftpServer({ 'hub/r.arj': 'r', 'hub/stranger.zip': 's', 'hub/other.txt': 'o' });
    const { home, run } = workplace({ 'f/a.zip': 'a', 'f/b.zip': 'b', 'f/c.zip': 'c', 'f/own.arj': 'o' });
    const block = server.block(['c:\\f\\*.ZIP,/hub/*.ARJ,SYNCH']);
    expect((await run(block)).status).toBe(3);
    rmSync(join(home, 'f/a.zip'));
    expect((await run(block)).status).toBe(0);
    expect(filesIn(join(server.root, 'hub'))).toEqual(['b.zip', 'c.zip', 'other.txt', 'r.arj', 'stranger.zip']);
    expect(filesIn(join(home, 'f'))).toEqual(['b.zip', 'c.zip', 'own.arj', 'r.arj']);
  });

  test("another's semaphore holds a transfer back, and our own is removed", async () => {
    const server = await ftpServer({ 'busy/hub.bsy': '' });
    const { run } = workplace({ 'f/a.txt': 'a' });
    const { status } = await run(server.block(['busy', 'free'].map((to) => `c:\\f\\*.*,/${to}/,SEM=hub.bsy`)));
    expect([status, filesIn(server.root)]).toEqual([2, ['busy/hub.bsy', 'free/a.txt']]);
  });

  test.each(['SIGINT', 'SIGKILL'] as const)('our semaphore does not outlast %s and the next run', async (signal) => {
    const server = await ftpServer({ a: '1', b: '2' });
    const proxy = await startFtpProxy(server);
    onTestFinished(proxy.stop);
    const { home, run } = workplace();
    const block = server.block(['/*.*,c:\\got\\,SEM=hub.bsy']).replace(/PORT=\d+/, `PORT=${proxy.port}`);
    const semaphore = join(home, 'got/hub.bsy');
    const running = run(block);
    await new Promise<void>((reached) => {
      proxy.rules.data = (chunk, command) => {
        if (!command.startsWith('RETR')) return chunk;
        reached();
        return 'stall';
      };
    });
    expect(existsSync(semaphore)).toBe(true);
    running.child.kill(signal);
    await running;
    expect(existsSync(semaphore)).toBe(signal === 'SIGKILL');
    proxy.rules = {};
    await run(block);
    expect(filesIn(join(home, 'got'))).toEqual(['a', 'b']);
  });

  test("failures get the manual's words, and do not stop the next block", async () => {
    const server = await ftpServer({ 'a.txt': 'a' });
    const { run, read, log } = workplace();
    const closed = await freePort();
    const blocks = [
      `[FTP]\nURL=127.0.0.1:${closed}\nTRANSFER=/a,./\n[END]\n`,
      `[HTTP]\nURL=127.0.0.1:${closed}\nLOCATION=copy\n[END]\n`,
      server.block(['/a.txt,./', '/a.txt,./again/'], 'wrong'),
      server.block(['/missing.txt,./', '/a.txt,./']),
    ];
    expect((await run(blocks.join(''))).status).toBe(5);
    expect(log().match(/Unable to [a-z ]+(?= )|Password error|Login unsuccessful/g)).toEqual([
      'Unable to establish connection',
      'Login unsuccessful',
      'Unable to establish connection',
      'Password error',
      'Login unsuccessful',
      'Unable to find file',
    ]);
    expect(read('a.txt')).toBe('a');
  });

  test("a refused user and a failed data channel get the manual's words", async () => {
    const server = await ftpServer({ 'a.txt': 'a' });
    const proxy = await startFtpProxy(server);
    onTestFinished(proxy.stop);
    const { run, log } = workplace();
    const block = server.block(['/a.txt,./']).replace(/PORT=\d+/, `PORT=${proxy.port}`);
    for (const [refused, reply] of [
      [/^USER/, '530 No such user.'],
      [/^(EPSV|PASV)/, '425 No port is free.'],
    ]) {
      proxy.rules = { command: (line) => (refused.test(line) ? reply : undefined) };
      expect((await run(block)).status).toBe(4);
    }
    expect(log()).toMatch(
      /User name incorrect - .*\n.* Login unsuccessful\n[\s\S]* Unable to establish data channel - /,
    );
  });

  test('a local place that is missing or cannot be written is the one named', async () => {
    const [server, pages] = [await ftpServer({ 'a.txt': 'a' }), await site({ '/club/a.html': 'a' })];
    const { home, run, log } = workplace({ copy: 'A file, where a folder is wanted' });
    const { status } = await run(http(pages) + server.block(['/a.txt,./copy/in/', './nowhere/*.*,/']));
    expect([status, log().match(/Unable to .*?(?=:)/g)]).toEqual([
      4,
      [
        `Unable to create file on local drive ${home}/copy`,
        `Unable to create file on local drive ${home}/copy/in`,
        `Unable to find file ${home}/nowhere`,
      ],
    ]);
  });
});

test('a named file counts its paths from its own folder, and --check runs nothing', async () => {
  const home = scratch({
    'jobs/night': '[FTP::go]\nURL=ftp.site.test\nPASSWORD=hush\nTRANSFER=.\\out\\*.zip,in/\n[END]',
  });
  const { status, stdout } = await sitewake(['run', '--check', 'jobs/night', 'go'], { home });
  expect([status, stdout]).toEqual([0, `[FTP] ftp.site.test\n  ${home}/jobs/out -> ftp://ftp.site.test/in (*.zip)\n`]);
  expect(await sitewake(['run'], { home })).toMatchObject({
    status: 8,
    stderr: expect.stringContaining('no WEBUTIL.INI'),
  });
});

test('a file is found as DOS would find it, and the usual one does not run in place of a missing one', async () => {
  const ini = (transfer) => `[FTP]\nURL=ftp.site.test\nTRANSFER=${transfer},SYNCH\n[END]`;
  const home = scratch({ 'webutil.ini': ini('./,/in/*.arj'), 'jobs/night.ini': ini('./*.zip,/in/') });
  const check = (arg) => sitewake(['run', '--check', arg], { home });
  expect((await check('JOBS\\NIGHT.INI')).stdout).toContain('/jobs -> ftp://');
  expect(await check('other.flag')).toMatchObject({ status: 0, stdout: expect.stringContaining(' <- ftp://') });
  for (const missing of ['jobs/nihgt', 'night.cfg']) {
    expect(await check(missing)).toMatchObject({ status: 8, stdout: '', stderr: expect.stringContaining(missing) });
  }
});
