import { badValue } from '../../../../shared/text/values.ts';
import { messageOf } from '../../../../shared/trouble.ts';
import {
  BODY_LEFT_OUT,
  checkJsonBody,
  type Method,
  parseHeader,
  requestSettings,
} from '../../../../shared/watch/request.ts';
import { formatTimeWindow, parseTimeWindows, parseTimeZone } from '../../../../shared/watch/time-windows.ts';
import type { Watch, WatchSecrets, WatchWithSecrets } from '../../../../shared/watch/watch.ts';
import { splitList } from '../split-list.ts';

/** What a watch sends and when, as the edit form holds it. */
export interface RequestFormValues extends Record<'body' | 'headers' | 'during' | 'timeZone', string> {
  method: Method;
  rendered?: boolean;
}

export function requestValuesOf({ watch, secrets }: WatchWithSecrets): RequestFormValues {
  return {
    method: watch.method ?? 'GET',
    body: secrets.body ?? (watch.hasBody ? BODY_LEFT_OUT : ''),
    headers: Object.entries(secrets.headers ?? {})
      .map((header) => header.join(': '))
      .join('\n'),
    during: watch.during?.map(formatTimeWindow).join('\n') ?? '',
    timeZone: watch.timeZone ?? '',
  };
}

function headersOf(text: string): WatchSecrets['headers'] {
  try {
    const headers = Object.fromEntries(splitList(text, /\n/).map(parseHeader));
    if ('cookie' in headers) throw badValue('the browser sends only its own cookies. Sign in to the site instead.');
    return text.trim() ? headers : undefined;
  } catch (error) {
    throw badValue(`Headers: ${messageOf(error)}`);
  }
}

/** A body or headers that were given for one site do not follow the watch to another. */
export function requestEditOf(
  values: RequestFormValues,
  stored: WatchWithSecrets,
  sameSite: boolean,
): Pick<Watch, 'method' | 'hasBody' | 'during' | 'timeZone'> & Pick<WatchSecrets, 'body' | 'headers'> {
  const before = requestValuesOf(stored);
  const { method, hasBody, body } = requestSettings({
    ...values,
    rendered: values.rendered || Boolean(stored.watch.steps),
    body: values.method === 'GET' ? '' : values.body,
  });
  const keptHeaders = sameSite ? stored.secrets.headers : undefined;
  const headers = values.headers === before.headers ? keptHeaders : headersOf(values.headers);
  if (values.body !== before.body) checkJsonBody({ body, headers });
  return {
    method,
    hasBody,
    body: sameSite || values.body !== before.body ? body : undefined,
    headers,
    during: values.during.trim() ? parseTimeWindows(values.during) : undefined,
    timeZone: values.timeZone.trim() ? parseTimeZone(values.timeZone) : undefined,
  };
}
