import mime from 'mime/lite';
import { type Fetcher, replyWith } from '../../shared/net/fetcher.ts';
import { codeOf } from '../../shared/trouble.ts';
import { fetchFtpFile } from '../remote/read-file.ts';

/** An FTP file as a reply. As with a 401, the command line's login is sent only when the server wants one. */
export const ftpFetcher: Fetcher = async ({ url, login, signal }) => {
  const bytes = await fetchFtpFile(url, { login, signal }).catch((error) => {
    if (!login?.inherited || !['bad-user', 'bad-password'].includes(codeOf(error) ?? '')) throw error;
    return fetchFtpFile(url, { login: { ...login, inherited: false }, signal });
  });
  return replyWith(url, bytes, mime.getType(new URL(url).pathname) ?? undefined);
};
