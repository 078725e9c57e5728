/**
 * A login after a scheme or an opening quote. A mistyped password may hold `#`, `/` or a space, so it runs to the last
 * `@` of its word, or else to the next one. `host:8080/@ann` is a port and a path.
 */
const LOGIN = /((?::\/\/|["'](?!mailto:)\w)[^\s/:@"'[]*):(?!\/\/|\d+[/\s.,:"')]|\s)(?:\S{0,500}|[^\n"'@]{0,100})@/g;
/** `ann:secret@example.org` as a word of its own, as when it was given in place of a file. */
const LOGIN_WITHOUT_SCHEME = /((?:^|\s)(?!mailto:)\w[^\s/:@"'[]+):(?!\/\/|<|\d+[/\s.,:"')])\S{1,500}@/g;
/** In `ann:12/x@example.org`, `ann:12` is taken for a login, because a host's name would have a dot. */
const LOGIN_LIKE_PORT =
  /((?:^|[\s"']|:\/\/)(?!localhost:)[\w-]+):\d+\/[^\s/@]+@(?=[a-z][\w-]*\.[a-z]|\d+\.\d+\.\d+\.\d)/gi;

/** Masks the password of each address that a message quotes. */
export function maskPasswords(message: string): string {
  return [LOGIN, LOGIN_WITHOUT_SCHEME, LOGIN_LIKE_PORT].reduce(
    (text, login) => text.replace(login, '$1:***@'),
    message,
  );
}
