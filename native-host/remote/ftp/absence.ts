import { posix } from 'node:path';
import type { FtpPool } from './pool.ts';
import type { FtpReply } from './reply.ts';

export const ABSENT_FILE = 'sitewake-absent-file';
/** Paths that no server has: one in a folder that exists, and one in a folder that does not. */
const ABSENT_PATHS = [ABSENT_FILE, 'sitewake-absent-folder/sitewake-absent-child'];

/**
 * Tells whether a path is really missing. Servers answer 550 both for that and for what they withhold, in any language,
 * so their replies are compared with those about paths that are certainly missing. All paths are in the server's charset.
 */
export function absenceTest(
  pool: FtpPool,
  top: string,
  commands: readonly string[],
): (path: string) => Promise<boolean> {
  const askAbout = (path: string): Promise<FtpReply[]> => pool.ask(...commands.map((command) => `${command} ${path}`));
  const samples = ABSENT_PATHS.map((name) => posix.join(top, name));
  let sampleReplies: Promise<FtpReply[][]> | undefined;
  return async (path) => {
    sampleReplies ??= Promise.all(samples.map(askAbout));
    const [replies, known] = await Promise.all([askAbout(path), sampleReplies]);
    return replies.every((reply, index) =>
      samples.some((sample, at) => {
        const model = known[at]?.[index];
        return model !== undefined && isSameReply(model, sample, reply, path);
      }),
    );
  };
}

/** Whether two replies differ only in the path that they name. */
export function isSameReply(model: FtpReply, modelPath: string, reply: FtpReply, path: string): boolean {
  const expected = model.message
    .replaceAll(modelPath, () => path)
    .replaceAll(posix.basename(modelPath), () => posix.basename(path));
  return expected.toLowerCase() === reply.message.toLowerCase();
}
