import browser from 'webextension-polyfill';

type Condition = browser.DeclarativeNetRequest.Rule['condition'];

const rules = browser.declarativeNetRequest;
/** A background that was killed leaves its rules behind. */
const cleared = rules
  .getSessionRules()
  .then((left) => rules.updateSessionRules({ removeRuleIds: left.map(({ id }) => id) }))
  .catch(console.warn);
let lastId = 0;

/** Has the browser set `headers` on the requests that meet `condition`, for as long as `work` takes. */
export async function withRequestHeaders<Result>(
  condition: Condition,
  headers: Readonly<Record<string, string>>,
  work: () => Promise<Result>,
): Promise<Result> {
  await cleared;
  const id = ++lastId;
  const requestHeaders = Object.entries(headers).map(([header, value]) => ({
    header,
    value,
    operation: 'set' as const,
  }));
  await rules.updateSessionRules({ addRules: [{ id, condition, action: { type: 'modifyHeaders', requestHeaders } }] });
  try {
    return await work();
  } finally {
    await rules.updateSessionRules({ removeRuleIds: [id] }).catch(console.warn);
  }
}
