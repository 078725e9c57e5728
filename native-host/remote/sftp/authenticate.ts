import type { AnyAuthMethod, Prompt } from 'ssh2';
import { messageOf, Trouble } from '../../../shared/trouble.ts';
import type { LoginDialog } from '../interface/file-system.ts';
import type { LoginMethod, SshDestination } from './destination.ts';
import { PROMPT_TRIES, SingleKeyAgent, type SshIdentity } from './identities.ts';
import { accountOf } from './key-grants.ts';

export interface SshCredentials {
  readonly identities: readonly SshIdentity[];
  readonly password?: string;
  /** Why some keys cannot be used. */
  readonly notes: Set<string>;
}

/** By account, so that neither a new connection nor the next transfer of a WEBUTIL.INI asks again. */
const typedPasswords = new Map<string, string>();

/** With more, asking the server afterwards could cost the last of the six tries that it allows. */
const FEW_KEYS = 3;

/** The tries of one login. A server may want several methods, one after another. */
export class Authentication {
  readonly #untried: SshIdentity[];
  readonly #tried = new Set<string>();
  readonly #account: string;
  /** The password that is known without asking, until it has been sent. */
  #password?: string;
  #typed?: string;
  #promptsLeft = PROMPT_TRIES;
  #offered?: readonly string[];
  /** The method `none` makes the server say what it takes. */
  #hasTriedNone = false;
  #hasSigned = false;
  /** A round of keyboard-interactive is not repeated unless we had something to say in it. */
  #mayInteract = true;

  constructor(
    private readonly destination: SshDestination,
    private readonly credentials: SshCredentials,
    private readonly dialog: LoginDialog,
    private readonly abort: (error: unknown) => void,
  ) {
    this.#account = accountOf(destination);
    this.#untried = [...credentials.identities];
    this.#password = credentials.password ?? typedPasswords.get(this.#account);
  }

  /** What to try now that the server offers these methods. Throws when nothing is left. */
  async next(offered: readonly string[] | null): Promise<AnyAuthMethod> {
    const { user: username, methods } = this.destination;
    // A signed key may have been the first of several steps. The library then does not pass on what the server wants next.
    if (this.#hasSigned) {
      this.#hasSigned = false;
      this.#hasTriedNone = true;
      return { type: 'none', username };
    }
    // Before the server has said what it takes, only a key is tried: that saves a round trip and gives nothing away.
    const mayGuess = !this.#password && this.credentials.identities.length <= FEW_KEYS;
    this.#offered = offered ?? undefined;
    const usable = methods.filter((method) => (offered ?? (mayGuess ? ['publickey'] : [])).includes(method));
    // A password that was given goes first, since an agent's keys could use up the tries that the server allows.
    const withPassword = (['password', 'keyboard-interactive'] as const).filter((method) => usable.includes(method));
    for (const method of this.#password === undefined ? usable : [...withPassword, ...usable]) {
      const attempt = await this.#attemptWith(method);
      if (attempt) return attempt;
    }
    if (this.#hasTriedNone) throw this.failure();
    this.#hasTriedNone = true;
    return { type: 'none', username };
  }

  succeeded(): void {
    if (this.#typed !== undefined) typedPasswords.set(this.#account, this.#typed);
  }

  failure(said?: string): Trouble {
    const { host, user } = this.destination;
    const takesPassword = this.#offered?.some((method) => method === 'password' || method === 'keyboard-interactive');
    const lacksPassword = takesPassword && !this.#tried.has('a password');
    const sentences = [
      `${host} refused the login of "${user}"${said ? `: ${said}` : ''}.`,
      this.#tried.size > 0 ? `Sitewake tried ${[...this.#tried].join(', ')}.` : 'There was no key or password to try.',
      ...(this.#offered && !takesPassword
        ? [`The server takes only ${this.#offered.join(', ').replace('publickey', 'keys')}.`]
        : []),
      ...this.credentials.notes,
    ];
    return new Trouble(lacksPassword ? 'no-password' : 'bad-password', sentences.join(' '));
  }

  async #attemptWith(method: LoginMethod): Promise<AnyAuthMethod | undefined> {
    const username = this.destination.user;
    if (method === 'publickey') return this.#nextKey();
    if (method === 'password') {
      const password = await this.#nextPassword();
      return password === undefined ? undefined : { type: method, username, password };
    }
    if (!this.#mayInteract || (this.#password === undefined && !(this.dialog.ask && this.#promptsLeft > 0)))
      return undefined;
    this.#mayInteract = false;
    return {
      type: method,
      username,
      prompt: (_name, instructions, _language, prompts, finish) =>
        void this.#answer(instructions, prompts).then(finish, this.abort),
    };
  }

  async #nextKey(): Promise<AnyAuthMethod | undefined> {
    const identity = this.#untried.shift();
    if (!identity) return undefined;
    const key = await identity.publicKey();
    if (!key) return this.#nextKey();
    this.#tried.add(identity.name);
    const agent = new SingleKeyAgent(key, async (data, options) => {
      try {
        const signature = await identity.sign(key, data, options);
        this.#hasSigned = true;
        return signature;
      } catch (error) {
        this.credentials.notes.add(messageOf(error));
        throw error;
      }
    });
    return { type: 'agent', username: this.destination.user, agent };
  }

  /** One that was given is sent once, since more wrong tries might lock the account. */
  async #nextPassword(): Promise<string | undefined> {
    const { user, host } = this.destination;
    let password = this.#password;
    this.#password = undefined;
    if (password === undefined && this.credentials.password === undefined && this.#promptsLeft-- > 0) {
      password = this.#typed = await this.dialog.ask?.(`Password of ${user} at ${host}: `);
    }
    if (password !== undefined) this.#tried.add('a password');
    return password;
  }

  async #answer(instructions: string, prompts: readonly Prompt[]): Promise<string[]> {
    const { host } = this.destination;
    const answers: string[] = [];
    for (const { prompt, echo } of prompts) {
      // The wording depends on the server's language, so any hidden answer but a code is taken for the password.
      const isPassword = !echo && !/code|token|otp|one.time|\bnew\b/i.test(prompt);
      let answer = isPassword ? await this.#nextPassword() : undefined;
      if (answer === undefined && this.dialog.ask) {
        this.#promptsLeft -= Number(!isPassword && this.#typed === undefined);
        answer = await this.dialog.ask(
          `${[`(${host})`, instructions.trim(), prompt.trim()].filter(Boolean).join(' ')} `,
        );
      }
      if (answer === undefined)
        throw new Trouble('bad-password', `${host} asks "${prompt.trim()}", which can be answered only in a terminal.`);
      answers.push(answer);
    }
    this.#mayInteract = this.credentials.password === undefined;
    return answers;
  }
}
