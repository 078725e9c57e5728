import { checkWatch } from '../../shared/watch/check/check.ts';

/** A watch on a clock that stands still. Each call is one check, which gets `reply`. */
export function watching(settings = {}) {
  const watch = { url: 'https://pier.test/', name: 'Pier', ...settings };
  let [state, baseline] = [{}, undefined];
  return async (reply, { status = 200, url = watch.url, ...headers } = {}) => {
    const fetcher = async () => {
      if (reply instanceof Error) throw reply;
      const header = (name) => ({ 'content-type': 'text/html', ...headers })[name];
      return { url, status, header, body: [new TextEncoder().encode(reply)] };
    };
    const outcome = await checkWatch({ watch, state, baseline: async () => baseline }, { fetcher, now: () => 0 });
    [state, baseline] = [outcome.state, outcome.snapshot ?? baseline];
    return { ...outcome, watch };
  };
}
