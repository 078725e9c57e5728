import { once } from 'node:events';
import type { FtpServer } from '../../shared/job/sync-job.ts';
import { codeOf, Trouble } from '../../shared/trouble.ts';
import type { Charset } from './charset.ts';
import { Control, type WireLog } from './control.ts';
import { isAccepted, quoted, type Reply } from './reply.ts';
import { secureControl } from './secure.ts';

/** A server, and what its connections have found out about it. They start hopeful and fall back. */
export interface Site {
  readonly server: FtpServer;
  readonly charset: Charset;
  readonly wire: WireLog;
  /** `ask` is AUTH TLS when it is offered, and `explicit` is AUTH TLS without fail. */
  security: 'implicit' | 'explicit' | 'ask' | 'none';
  pipelined: boolean;
  passive: 'EPSV' | 'PASV';
  /** A data connection has worked. */
  proven: boolean;
  /** Known after the first login. */
  session?: Session;
}

interface Session {
  readonly home: string;
  readonly features: ReadonlySet<string>;
  /** It does one thing at a time, so commands can queue behind a transfer. Other servers would lose files over that. */
  readonly isVsftpd: boolean;
}

/** How long a quick command sent behind another may go unanswered before the server is taken to have dropped it. */
const PROBE_MS = 2000;

export function describeSite(server: FtpServer, charset: Charset, wire: WireLog): Site {
  const security =
    server.tls === 'required' || server.port === 990 ? 'implicit' : server.tls === 'off' ? 'none' : 'ask';
  return { server, charset, wire, security, pipelined: true, passive: 'EPSV', proven: false };
}

/** `opened` hears of each connection before it is used, so that it can be closed from outside. */
export async function logIn(site: Site, opened: (control: Control) => void): Promise<Control> {
  const { host, timeoutMs } = site.server;
  const { security, pipelined, session } = site;
  const port = site.server.port ?? (security === 'implicit' ? 990 : 21);
  const control = new Control(`${host}:${port}`, timeoutMs, site.wire);
  opened(control);
  let greeted = false;
  try {
    site.wire('C', `${host}:${port}`);
    await greet(control, site, port);
    greeted = true;
    control.pipelined = pipelined;
    await offerTls(control, site);
    await identify(control, site);
    return control;
  } catch (error) {
    control.close();
    const cause = codeOf((error as Error).cause);
    if (!session && security === 'implicit' && !greeted && meansExplicit(cause, site.server)) {
      site.security = 'explicit';
    } else if (codeOf(error) === 'bad-user' && site.security === 'explicit' && mayDropTls(site)) {
      site.security = 'none';
    } else if (!session && greeted && pipelined && codeOf(error) === 'no-connection' && cause !== 'busy') {
      site.pipelined = false;
    } else {
      throw error;
    }
    return logIn(site, opened);
  }
}

/** People write `ftps://` for both kinds of TLS. A greeting in clear, or a closed port 990, shows which is meant. */
function meansExplicit(cause: string | undefined, { port }: FtpServer): boolean {
  return /^(ERR_SSL_(WRONG_VERSION|PACKET_LENGTH)|EPROTO)/.test(cause ?? '') || (!port && cause !== undefined);
}

/** Many public servers offer TLS only to named users, and an anonymous login has no secret to keep. */
function mayDropTls({ server, session }: Site): boolean {
  return !session && server.tls === 'auto' && !server.pin && isAnonymous(server);
}

function isAnonymous({ user }: FtpServer): boolean {
  return !user || user.toLowerCase() === 'anonymous';
}

async function greet(control: Control, { server, security }: Site, port: number): Promise<void> {
  const greeting = control.ask();
  const socket = control.socket.setNoDelay().setKeepAlive(true, 30_000).connect({ host: server.host, port });
  let isConnected = false;
  socket.once('connect', () => {
    isConnected = true;
  });
  if (security === 'implicit') {
    await Promise.race([once(socket, 'connect').catch(() => greeting), greeting]);
    await secureControl(control, server);
  }
  const reply = await greeting.catch((error) => {
    if (security === 'implicit' || !isConnected || !/no answer/.test(error.message)) throw error;
    throw new Trouble('no-connection', `${error.message} If the server expects TLS from the start, write ftps://.`);
  });
  if (!isAccepted(reply)) throw new Trouble('no-connection', `${server.host} turned us away: ${quoted(reply)}.`);
}

async function offerTls(control: Control, site: Site): Promise<void> {
  const { server, security } = site;
  const negotiates = security === 'ask' || security === 'explicit';
  // Two commands in one write, ahead of the password, show whether the server copes with that.
  const probes = control.pipelined && !site.session;
  if (probes) void control.ask('FEAT');
  if (!negotiates && !probes) return;
  const reply = await control.ask(negotiates ? 'AUTH TLS' : 'NOOP', probes ? PROBE_MS : undefined);
  if (!negotiates) return;
  if (reply.code === 234) {
    site.security = 'explicit';
    return secureControl(control, server);
  }
  if (security === 'explicit' || server.pin) throw new Trouble('no-tls', `${server.host} does not offer TLS.`);
  if (!isAnonymous(server) && !/^(::ffff:)?127\.|^::1$/.test(control.socket.remoteAddress ?? '')) {
    throw new Trouble('clear-password', `${server.host} does not offer TLS, so the password was not sent.`);
  }
  site.security = 'none';
}

async function identify(control: Control, site: Site): Promise<void> {
  const { server, charset } = site;
  const quick = (command: string): Promise<Reply> =>
    control.ask(command, control.pipelined && !site.session ? PROBE_MS : undefined);
  const user = control.ask(`USER ${charset.toWire(server.user || 'anonymous')}`);
  const password = control.ask(`PASS ${charset.toWire(server.password ?? (isAnonymous(server) ? 'guest@' : ''))}`);
  const checkLogin = async (): Promise<void> => {
    if (!isAccepted(await user)) throw loginFailure('bad-user', server, await user);
    if ((await user).code >= 300 && (await password).code >= 300) {
      throw loginFailure('bad-password', server, await password);
    }
  };
  // A server that holds back its no would answer the commands behind an untried password first.
  if (!site.session) await checkLogin();
  const protection = control.hasTLS ? [quick('PBSZ 0'), quick('PROT P')][1] : undefined;
  if (charset.name === 'utf-8') void quick('OPTS UTF8 ON');
  void quick('OPTS MLST type;size;modify;unique;unix.mode;');
  const first = site.session ? undefined : { features: quick('FEAT'), home: quick('PWD') };
  const binary = quick('TYPE I');

  await checkLogin();
  if (!isAccepted(await binary)) {
    throw new Trouble('no-connection', `${server.host} refused binary transfers: ${quoted(await binary)}.`);
  }
  control.protectsData = protection !== undefined && isAccepted(await protection);
  if (protection && !control.protectsData && server.tls === 'required') {
    throw new Trouble('no-tls', `${server.host} does not encrypt transfers: ${quoted(await protection)}.`);
  }
  if (!first) return;
  const home = /"(.*)"/.exec((await first.home).message)?.[1]?.replaceAll('""', '"');
  const features = (await first.features).message.toUpperCase().match(/(?<=\n(?:211-)? *)[A-Z][A-Z\d]*/g);
  // The greeting can be configured, but these replies cannot.
  const isVsftpd =
    home?.startsWith('/') === true &&
    (await binary).message === '200 Switching to Binary mode.' &&
    /^230 (Login successful\.|Already logged in\.)$/m.test((await password).message);
  site.session = { home: charset.fromWire(home ?? '') || '/', features: new Set(features), isVsftpd };
}

function loginFailure(code: string, { host, user }: FtpServer, reply: Reply): Trouble {
  const said = quoted(reply);
  if (reply.code < 500 || /too many|maximum|try again later/i.test(said)) {
    return new Trouble('no-connection', `${host} cannot take a login now: ${said}.`, { cause: { code: 'busy' } });
  }
  const advice = user ? 'Check the user and the password.' : 'Name a user, as in ftp://user@host/.';
  return new Trouble(code, `${host} refused the login of "${user || 'anonymous'}": ${said}. ${advice}`);
}
