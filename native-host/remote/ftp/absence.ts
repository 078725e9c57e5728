import { posix } from 'node:path';
import type { FtpPool } from './pool.ts';
import type { FtpReply } from './reply.ts';

/** Paths that no server has: one in a folder that exists, and one in a folder that does not. */
const ABSENT = ['sitewake-absent-file', 'sitewake-absent-folder/sitewake-absent-child'];

/**
 * Tells whether a path is really missing. Servers answer 550 both for that and for what they withhold, in any language,
 * so their replies are compared with those about paths that are certainly missing. All paths are spelled for the wire.
 */
export function absenceTest(pool: FtpPool, top: string, verbs: readonly string[]): (path: string) => Promise<boolean> {
  const askAbout = (path: string): Promise<FtpReply[]> => pool.ask(...verbs.map((verb) => `${verb} ${path}`));
  const samples = ABSENT.map((name) => posix.join(top, name));
  let sampleReplies: Promise<FtpReply[][]> | undefined;
  return async (path) => {
    sampleReplies ??= Promise.all(samples.map(askAbout));
    const [replies, known] = await Promise.all([askAbout(path), sampleReplies]);
    return replies.every(({ message }, verb) =>
      samples.some((sample, at) => {
        const expected = known[at]?.[verb]?.message
          .replaceAll(sample, () => path)
          .replaceAll(posix.basename(sample), () => posix.basename(path));
        return expected?.toLowerCase() === message.toLowerCase();
      }),
    );
  };
}
