import { once } from 'node:events';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';

/** A real mail server on loopback. While `refusing` is set, it turns every message away for now. */
export async function startSmtp({ login = undefined, ...options }: Record<string, unknown> = {}) {
  const server = new SMTPServer({
    disabledCommands: options.cert ? [] : ['STARTTLS'],
    authOptional: !login,
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth: ({ username, password }, _session, done) =>
      `${username}:${password}` === login ? done(null, { user: username }) : done(new Error('Wrong password')),
    onRcptTo: ({ address }, _session, done) => done(address.startsWith('nobody@') ? new Error('No such user') : null),
    async onData(stream, { envelope }, done) {
      const mail = await simpleParser(stream);
      if (smtp.refusing) return done(Object.assign(new Error('Try again later'), { responseCode: 451 }));
      smtp.mails.push({ ...mail, recipients: envelope.rcptTo.map(({ address }) => address) });
      done();
    },
    ...options,
  });
  // A killed client resets its connection.
  server.on('error', () => undefined);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.server.address();
  const smtp = {
    port,
    env: { SITEWAKE_SMTP_URL: `smtp://${login ? `${login}@` : ''}127.0.0.1:${port}` },
    mails: [],
    refusing: false,
    stop: () => new Promise((done) => server.close(done)),
  };
  return smtp;
}
