// biome-ignore-all lint/style/noRestrictedGlobals: this file runs inside the page
// It is sent there as source text, so its function may use nothing from outside itself.

/** A request for data or for a script that got an error, and has not succeeded since. */
export interface FailedRequest {
  readonly url: string;
  /** Zero where there was no reply, or none that the page could read. */
  readonly status: number;
}

/** What became of a page's own requests. */
export interface RequestReport {
  /** How many replies the page has read. Replies to analytics requests are never read, and so do not count. */
  readonly answered: number;
  readonly failed: readonly FailedRequest[];
  /** The short texts that appeared at any time after the first failure, and those that followed one at once. */
  readonly laterTexts: readonly string[];
  readonly reactions: readonly string[];
}

/** `awaited` work is likely to draw something. Other `scheduled` work, such as the next poll, only might. */
export type PendingWork = Readonly<Record<'awaited' | 'scheduled', boolean>>;

/** What `trackActivity` leaves in the page, under `Symbol.for('sitewake.activity')`. */
export interface Activity {
  /** `size` measures how much the page shows. */
  work(size: number): PendingWork;
  report(): RequestReport;
  /** After a step, work that had become routine may draw again. */
  restart(): void;
}

/**
 * Records the requests, timers and other work that a page has begun, so that nobody has to guess how long to wait. It
 * must run in the `MAIN` world of each frame, before the page's scripts.
 */
export function trackActivity(): void {
  const name = Symbol.for('sitewake.activity');
  if (name in window) return;
  /** An older request is probably a long poll, and a later timer a pop-up or a sign-out. */
  const [REQUEST_MS, TIMER_MS, MESSAGE_MS] = [10_000, 5000, 3000];
  /** How long the same request or timer may be repeated while the page does not grow, before it counts as routine. */
  const [IDLE_REQUESTS_MS, IDLE_TIMERS_MS] = [2000, 250];
  const now = performance.now.bind(performance);
  const later = window.setTimeout.bind(window);

  const tasks = new Set<{ readonly awaitedUntil: number }>();
  /** For each kind of task, the time that it has taken since the page last grew. */
  const idle = new Map<string, number>();
  const failed = new Map<string, FailedRequest>();
  const reactions = new Set<string>();
  /** For each recent failure, the texts that are known not to be the page's reaction to it. */
  const unrelatedTexts = new Set<Set<string>>();
  let textsBeforeFailure: Set<string> | undefined;
  let [began, largest, answered, failures] = [now(), 0, 0, 0];
  let failedAt = -Infinity;
  let isInRoutine = false;

  /** Returns the function that ends the task. A timer that is cleared, as in debouncing, passes it `false`. */
  function begin(awaitedMs: number, key?: string): (hasRun?: unknown) => void {
    const since = now();
    const task = { awaitedUntil: since + (isInRoutine ? 0 : awaitedMs) };
    tasks.add(task);
    return (hasRun) => {
      if (tasks.delete(task) && key && hasRun !== false)
        idle.set(key, (idle.get(key) ?? 0) + Math.max(now() - since, 4));
    };
  }

  function shownTexts(root: Node = document, found = new Set<string>()): Set<string> {
    for (const node of root.childNodes) {
      if (node instanceof Element) shownTexts(node, node.shadowRoot ? shownTexts(node.shadowRoot, found) : found);
      const text = node instanceof Text && node.length < 300 && node.data.replace(/\s+/g, ' ').trim();
      if (text && node.parentElement?.checkVisibility() !== false) found.add(text);
    }
    return found;
  }

  const pathOf = (url: string): string => url.replace(/[?#].*/s, '').replace(/\d{9,}/g, '');
  const beginRequest = (url: string): (() => void) =>
    begin((idle.get(pathOf(url)) ?? 0) < IDLE_REQUESTS_MS ? REQUEST_MS : 0, pathOf(url));

  function conclude(url: string, status: number): void {
    if (status >= 200 && status < 400) {
      failed.delete(pathOf(url));
      return;
    }
    failed.set(pathOf(url), { url: pathOf(url), status });
    failedAt = now();
    // Blocked adverts fail by the hundred, and each look at the page takes time.
    if (++failures > 20) return;
    const before = shownTexts();
    textsBeforeFailure ??= new Set(before);
    unrelatedTexts.add(before);
    const end = begin(MESSAGE_MS);
    later(() => {
      for (const text of shownTexts()) if (!before.has(text)) reactions.add(text);
      unrelatedTexts.delete(before);
      end();
    }, 50);
  }

  /** Replaces a function. Scripts that look for its name or for native code still find them. */
  function wrap<Self>(owner: object | undefined, key: string, around: Around<Self>): void {
    const original = owner && Reflect.get(owner, key);
    if (!owner || !original) return;
    const apply = (target: () => unknown, self: Self, args: unknown[]): unknown =>
      around((...given) => Reflect.apply(target, self, given), args, self);
    Reflect.set(owner, key, new Proxy(original, { apply }));
  }
  type Around<Self> = (call: (...args: unknown[]) => unknown, args: unknown[], self: Self) => unknown;
  const endOn = (target: EventTarget, events: string, end: () => void): void => {
    for (const event of events.split(' ')) target.addEventListener(event, end, { once: true });
  };
  const absolute = (url: unknown): string => URL.parse(String(url), document.baseURI)?.href ?? '';

  wrap(window, 'fetch', (call, args) => {
    const url = absolute(args[0] instanceof Request ? args[0].url : args[0]);
    const reply = (call(...args) as Promise<Response>).finally(beginRequest(url));
    return reply.then(
      (response) => {
        if (!response.type.startsWith('opaque')) conclude(url, response.status);
        return response;
      },
      (error) => {
        conclude(url, 0);
        throw error;
      },
    );
  });
  for (const method of ['json', 'text', 'blob', 'arrayBuffer', 'bytes']) {
    wrap<Response>(Response.prototype, method, (call, _args, { url, ok }) =>
      (call() as Promise<unknown>).finally(beginRequest(url)).then(
        (body) => {
          if (url && ok) answered++;
          return body;
        },
        (error) => {
          // The reply was cut off, or is an error page in place of JSON.
          if (url && ok) conclude(url, 0);
          throw error;
        },
      ),
    );
  }
  wrap(ReadableStreamDefaultReader.prototype, 'read', (call) =>
    (call() as Promise<unknown>).finally(begin((idle.get('read') ?? 0) < IDLE_REQUESTS_MS ? MESSAGE_MS : 0, 'read')),
  );
  const addresses = new WeakMap<XMLHttpRequest, string>();
  wrap<XMLHttpRequest>(XMLHttpRequest.prototype, 'open', (call, args, request) => {
    addresses.set(request, absolute(args[1]));
    return call(...args);
  });
  wrap<XMLHttpRequest>(XMLHttpRequest.prototype, 'send', (call, args, request) => {
    const url = addresses.get(request) ?? '';
    endOn(request, 'loadend', beginRequest(url));
    // This must come before the page's own listeners, which draw the failure.
    const listening = new AbortController();
    const onState = (): void => {
      if (request.readyState !== request.DONE) return;
      listening.abort();
      if (request.status === 200) answered++;
      conclude(url, request.status);
    };
    request.addEventListener('readystatechange', onState, { capture: true, signal: listening.signal });
    return call(...args);
  });

  for (const kind of ['WebSocket', 'EventSource', 'Worker']) {
    const construct = (target: new () => EventTarget, args: unknown[], subclass: new () => unknown): EventTarget => {
      const channel: EventTarget = Reflect.construct(target, args, subclass);
      endOn(channel, 'message error close', begin(idle.has(kind) ? 0 : MESSAGE_MS, kind));
      if (kind !== 'Worker') endOn(channel, 'error', () => conclude(absolute(args[0]), 0));
      return channel;
    };
    if (kind in window) Reflect.set(window, kind, new Proxy(Reflect.get(window, kind), { construct }));
  }
  for (const [owner, method, events] of [
    [IDBFactory.prototype, 'open', 'success error'],
    [IDBDatabase.prototype, 'transaction', 'complete abort'],
  ] as const) {
    wrap(owner, method, (call, args) => {
      const request = call(...args) as EventTarget;
      endOn(request, events, begin(MESSAGE_MS));
      return request;
    });
  }

  function isAwaited(key: string, delay: number, repeats: boolean): boolean {
    const spent = idle.get(key);
    // Once data has come, an interval is a clock or the next poll.
    if (delay >= TIMER_MS || (repeats && delay >= 1000 && answered > 0)) return false;
    // A timer that answers a failure is the next try.
    if (now() - failedAt < 50 && now() - began < TIMER_MS) return true;
    return spent === undefined || (spent + delay < IDLE_TIMERS_MS && now() - began < TIMER_MS);
  }
  // Timeouts and intervals share their ids, and either function clears both.
  const timers = new Map<string, (hasRun?: false) => void>();
  for (const [set, clear, family] of [
    ['setTimeout', 'clearTimeout', 'timer'],
    ['setInterval', 'clearInterval', 'timer'],
    ['requestAnimationFrame', 'cancelAnimationFrame', 'frame'],
    ['requestIdleCallback', 'cancelIdleCallback', 'idle'],
  ] as const) {
    wrap(window, set, (call, [callback, ...rest]) => {
      if (typeof callback !== 'function') return call(callback, ...rest);
      const delay = Number(rest[0]) || 0;
      const source = Function.prototype.toString.call(callback);
      // Every `await sleep(500)` passes the same native function, so only the caller tells one from another.
      const place = source.includes('[native code]') ? new Error().stack?.slice(0, 1500) : source.slice(0, 200);
      const key = `${delay > 1000 ? 'slow' : 'quick'} ${delay} ${place}`;
      const repeats = set === 'setInterval';
      const failuresBefore = failures;
      let isRoutine = false;
      const arm = (): void => {
        isRoutine = isInRoutine || !isAwaited(key, delay, repeats);
        // A hidden tab's timers run up to a second late.
        if (delay < 3 * TIMER_MS) timers.set(family + id, begin(isRoutine ? 0 : delay + 2000, key));
      };
      function run(this: unknown, ...args: unknown[]): void {
        timers.get(family + id)?.();
        if (!repeats) timers.delete(family + id);
        // What a quick, routine timer begins is routine too, or a page that polls faster than it is answered never rests.
        isInRoutine = isRoutine && repeats && delay < 1000;
        // A timer that is older than a failure does not react to it, however soon after it runs.
        const shown = unrelatedTexts.size > 0 && failuresBefore < failures ? shownTexts() : undefined;
        try {
          Reflect.apply(callback as () => void, this, args);
        } finally {
          for (const text of shown ? shownTexts() : [])
            if (!shown?.has(text)) for (const texts of unrelatedTexts) texts.add(text);
          isInRoutine = false;
          if (timers.has(family + id)) arm();
        }
      }
      const id = Number(call(run, ...rest));
      arm();
      return id;
    });
    wrap(window, clear, (call, [id]) => {
      timers.get(family + Number(id))?.(false);
      timers.delete(family + Number(id));
      return call(id);
    });
  }

  const loading = new WeakMap<EventTarget, () => void>();
  new MutationObserver((records) => {
    if (document.readyState === 'loading') return;
    for (const node of records.flatMap(({ addedNodes }) => [...addedNodes])) {
      const runs = node instanceof HTMLScriptElement && !node.noModule && /^$|module|javascript$/.test(node.type);
      if (runs && node.src && !loading.has(node)) loading.set(node, begin(MESSAGE_MS));
    }
  }).observe(document, { childList: true, subtree: true });
  for (const event of ['load', 'error']) {
    const onEnd = ({ target }: Event): void => {
      if (!(target instanceof HTMLScriptElement)) return;
      loading.get(target)?.();
      loading.set(target, () => undefined);
      if (event === 'error') conclude(target.src, 0);
    };
    document.addEventListener(event, onEnd, true);
  }
  // Another page is on its way.
  window.addEventListener('beforeunload', () => void begin(REQUEST_MS));

  const ROUTE_MS = 1000;
  let last = { route: '', size: -1 };
  let endRouting: (() => void) | undefined;
  /** A router may change the address first, and draw once code has loaded and compiled, which the page cannot see. */
  function trackRoute(size: number): void {
    const route = location.pathname + (/^#!?\//.test(location.hash) ? location.hash : '');
    if (size !== last.size || route !== last.route) endRouting?.();
    if (size === last.size && route !== last.route) endRouting = begin(ROUTE_MS);
    last = { route, size };
  }

  const activity: Activity = {
    work(size): PendingWork {
      trackRoute(size);
      if (size > largest && now() - began < TIMER_MS) {
        for (const key of idle.keys()) if (!key.startsWith('slow')) idle.delete(key);
      }
      largest = Math.max(largest, size);
      return { awaited: [...tasks].some(({ awaitedUntil }) => awaitedUntil > now()), scheduled: tasks.size > 0 };
    },
    report(): RequestReport {
      const shown = textsBeforeFailure ? [...shownTexts()] : [];
      return {
        answered,
        failed: [...failed.values()],
        laterTexts: shown.filter((text) => !textsBeforeFailure?.has(text)),
        reactions: shown.filter((text) => reactions.has(text)),
      };
    },
    restart(): void {
      began = now();
      idle.clear();
    },
  };
  Object.defineProperty(window, name, { value: activity });
}
