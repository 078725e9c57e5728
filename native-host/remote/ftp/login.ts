import { once } from 'node:events';
import type { FtpServer } from '../../../shared/job/sync-job.ts';
import { codeOf, Trouble } from '../../../shared/trouble.ts';
import type { TroubleCode } from '../../../shared/trouble-code.ts';
import type { WireLog } from '../interface/file-system.ts';
import type { WireCharset } from './charset.ts';
import { ControlConnection } from './control.ts';
import { type FtpReply, isAccepted, quoteReply } from './reply.ts';
import { secureControl } from './tls.ts';

/** A server's settings, and what its connections have learned. They try the fastest way first and fall back. */
export interface ServerProfile {
  readonly server: FtpServer;
  readonly charset: WireCharset;
  readonly wire: WireLog;
  /** `ask` uses AUTH TLS if the server offers it, and `explicit` fails if it does not. */
  security: 'implicit' | 'explicit' | 'ask' | 'none';
  pipelined: boolean;
  passive: 'EPSV' | 'PASV';
  /** A data connection has worked. */
  hasTransferred: boolean;
  /** Known after the first login. */
  session?: LoginFacts;
}

interface LoginFacts {
  readonly home: string;
  readonly features: ReadonlySet<string>;
  /** vsftpd runs commands strictly in order, so they can queue behind a transfer. Other servers would lose files. */
  readonly isVsftpd: boolean;
}

/** How long a quick command sent behind another may go unanswered before the server is taken to have dropped it. */
const PROBE_MS = 2000;

export function initialProfile(server: FtpServer, charset: WireCharset, wire: WireLog): ServerProfile {
  const security =
    server.tls === 'required' || server.port === 990 ? 'implicit' : server.tls === 'off' ? 'none' : 'ask';
  return { server, charset, wire, security, pipelined: true, passive: 'EPSV', hasTransferred: false };
}

/** `opened` is given each connection before it is used, so that the caller can close it at any time. */
export async function logIn(
  profile: ServerProfile,
  opened: (control: ControlConnection) => void,
): Promise<ControlConnection> {
  const { host, timeoutMs } = profile.server;
  const { security, pipelined, session } = profile;
  const port = profile.server.port ?? (security === 'implicit' ? 990 : 21);
  const control = new ControlConnection(`${host}:${port}`, timeoutMs, profile.wire);
  opened(control);
  let greeted = false;
  try {
    profile.wire('C', `${host}:${port}`);
    await readGreeting(control, profile, port);
    greeted = true;
    control.pipelined = pipelined;
    await negotiateTls(control, profile);
    await authenticate(control, profile);
    return control;
  } catch (error) {
    control.close();
    const cause = codeOf((error as Error).cause);
    if (!session && security === 'implicit' && !greeted && meansExplicit(cause, profile.server)) {
      profile.security = 'explicit';
    } else if (codeOf(error) === 'bad-user' && profile.security === 'explicit' && mayDropTls(profile)) {
      profile.security = 'none';
    } else if (!session && greeted && pipelined && codeOf(error) === 'no-connection' && cause !== 'busy') {
      profile.pipelined = false;
    } else {
      throw error;
    }
    return logIn(profile, opened);
  }
}

/** People write `ftps://` for both kinds of TLS. A greeting in clear, or a closed port 990, shows which is meant. */
function meansExplicit(cause: string | undefined, { port }: FtpServer): boolean {
  return /^(ERR_SSL_(WRONG_VERSION|PACKET_LENGTH)|EPROTO)/.test(cause ?? '') || (!port && cause !== undefined);
}

/** Many public servers offer TLS only to named users, and an anonymous login has no secret to keep. */
function mayDropTls({ server, session }: ServerProfile): boolean {
  return !session && server.tls === 'auto' && !server.pin && isAnonymous(server);
}

function isAnonymous({ user }: FtpServer): boolean {
  return !user || user.toLowerCase() === 'anonymous';
}

async function readGreeting(
  control: ControlConnection,
  { server, security }: ServerProfile,
  port: number,
): Promise<void> {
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
  if (!isAccepted(reply)) throw new Trouble('no-connection', `${server.host} turned us away: ${quoteReply(reply)}.`);
}

async function negotiateTls(control: ControlConnection, profile: ServerProfile): Promise<void> {
  const { server, security } = profile;
  const negotiates = security === 'ask' || security === 'explicit';
  // Two commands in one write, ahead of the password, show whether the server copes with that.
  const probes = control.pipelined && !profile.session;
  if (probes) void control.ask('FEAT');
  if (!negotiates && !probes) return;
  const reply = await control.ask(negotiates ? 'AUTH TLS' : 'NOOP', probes ? PROBE_MS : undefined);
  if (!negotiates) return;
  if (reply.code === 234) {
    profile.security = 'explicit';
    return secureControl(control, server);
  }
  if (security === 'explicit' || server.pin) throw new Trouble('no-tls', `${server.host} does not offer TLS.`);
  if (!isAnonymous(server) && !/^(::ffff:)?127\.|^::1$/.test(control.socket.remoteAddress ?? '')) {
    throw new Trouble('clear-password', `${server.host} does not offer TLS, so the password was not sent.`);
  }
  profile.security = 'none';
}

async function authenticate(control: ControlConnection, profile: ServerProfile): Promise<void> {
  const { server, charset } = profile;
  const quick = (command: string): Promise<FtpReply> =>
    control.ask(command, control.pipelined && !profile.session ? PROBE_MS : undefined);
  const user = control.ask(`USER ${charset.toWire(server.user || 'anonymous')}`);
  const password = control.ask(`PASS ${charset.toWire(server.password ?? (isAnonymous(server) ? 'guest@' : ''))}`);
  const checkLogin = async (): Promise<void> => {
    if (!isAccepted(await user)) throw loginFailure('bad-user', server, await user);
    if ((await user).code >= 300 && (await password).code >= 300) {
      throw loginFailure('bad-password', server, await password);
    }
  };
  // Some servers delay refusing a password and answer later commands first, so the first login waits here.
  if (!profile.session) await checkLogin();
  const protection = control.hasTLS ? [quick('PBSZ 0'), quick('PROT P')][1] : undefined;
  if (charset.name === 'utf-8') void quick('OPTS UTF8 ON');
  void quick('OPTS MLST type;size;modify;unique;unix.mode;');
  const first = profile.session ? undefined : { features: quick('FEAT'), home: quick('PWD') };
  const binary = quick('TYPE I');

  await checkLogin();
  if (!isAccepted(await binary)) {
    throw new Trouble('no-connection', `${server.host} refused binary transfers: ${quoteReply(await binary)}.`);
  }
  control.protectsData = protection !== undefined && isAccepted(await protection);
  if (protection && !control.protectsData && server.tls === 'required') {
    throw new Trouble('no-tls', `${server.host} does not encrypt transfers: ${quoteReply(await protection)}.`);
  }
  if (!first) return;
  const home = /"(.*)"/.exec((await first.home).message)?.[1]?.replaceAll('""', '"');
  const features = (await first.features).message.toUpperCase().match(/(?<=\n(?:211-)? *)[A-Z][A-Z\d]*/g);
  // The greeting can be configured, but these replies cannot.
  const isVsftpd =
    home?.startsWith('/') === true &&
    (await binary).message === '200 Switching to Binary mode.' &&
    /^230 (Login successful\.|Already logged in\.)$/m.test((await password).message);
  profile.session = { home: charset.fromWire(home ?? '') || '/', features: new Set(features), isVsftpd };
}

function loginFailure(code: TroubleCode, { host, user }: FtpServer, reply: FtpReply): Trouble {
  const said = quoteReply(reply);
  if (reply.code < 500 || /too many|maximum|try again later/i.test(said)) {
    return new Trouble('no-connection', `${host} cannot take a login now: ${said}.`, { cause: { code: 'busy' } });
  }
  const advice = user ? 'Check the user and the password.' : 'Name a user, as in ftp://user@host/.';
  return new Trouble(code, `${host} refused the login of "${user || 'anonymous'}": ${said}. ${advice}`);
}
