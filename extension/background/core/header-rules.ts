import browser from 'webextension-polyfill';

type Condition = browser.DeclarativeNetRequest.Rule['condition'];

const rules = browser.declarativeNetRequest;
/** A background that was killed leaves its rules behind. */
const cleared = rules
  .getSessionRules()
  .then((left) => rules.updateSessionRules({ removeRuleIds: left.map(({ id }) => id) }))
  .catch(console.warn);
let lastId = 0;

type Rule = Omit<browser.DeclarativeNetRequest.Rule, 'id'>;

async function withRules<Result>(wanted: readonly Rule[], work: () => Promise<Result>): Promise<Result> {
  await cleared;
  const addRules = wanted.map((rule) => ({ ...rule, id: ++lastId }));
  await rules.updateSessionRules({ addRules });
  try {
    return await work();
  } finally {
    await rules.updateSessionRules({ removeRuleIds: addRules.map(({ id }) => id) }).catch(console.warn);
  }
}

/** Has the browser set `headers` on the requests that meet `condition`, for as long as `work` takes. */
export function withRequestHeaders<Result>(
  condition: Condition,
  headers: Readonly<Record<string, string>>,
  work: () => Promise<Result>,
): Promise<Result> {
  const requestHeaders = Object.entries(headers).map(([header, value]) => ({
    header,
    value,
    operation: 'set' as const,
  }));
  return withRules([{ condition, action: { type: 'modifyHeaders', requestHeaders } }], work);
}

/** Has the browser refuse a tab's requests for addresses that match. It does so only on sites that the user allowed. */
export function withRequestsBlocked<Result>(
  tabId: number,
  patterns: readonly string[],
  work: () => Promise<Result>,
): Promise<Result> {
  const ruleFor = (regexFilter: string): Rule => ({
    // Without a list of types, the page itself would be left out.
    condition: { tabIds: [tabId], regexFilter, excludedResourceTypes: ['csp_report'] },
    action: { type: 'block' },
  });
  return withRules(patterns.map(ruleFor), work);
}
