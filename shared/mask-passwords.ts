/**
 * A login after a scheme or an opening quote. A mistyped password may hold `#`, `/` or a space, so it runs to the last
 * `@` of its word, or else to the next one. `host:8080/@ann` is a port and a path.
 */
const LOGIN = /((?::\/\/|["'](?!mailto:)\w)[^\s/:@"'[]*):(?!\/\/|\d+[/\s.,:"')]|\s)(?:\S{0,500}|[^\n"'@]{0,100})@/g;

/** Masks the password of each address that a message quotes. */
export function maskPasswords(message: string): string {
  return message.replace(LOGIN, '$1:***@');
}
