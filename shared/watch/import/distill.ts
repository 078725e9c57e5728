import * as v from 'valibot';
import { SECOND } from '../../text/duration.ts';
import { type Draft, type ImportItem, importEach } from './draft.ts';

/** Distill holds JSON in strings. */
function embedded<Value>(schema: v.GenericSchema<unknown, Value>): v.GenericSchema<unknown, Value | null | undefined> {
  return v.nullish(v.union([v.pipe(v.string(), v.parseJson(), schema), schema]));
}

const regions = v.nullish(v.array(v.object({ type: v.string(), expr: v.string() })), []);
const frameSchema = v.object({ index: v.nullish(v.number()), includes: regions, excludes: regions });
const selectionSchema = v.object({ dynamic: v.nullish(v.boolean()), frames: v.nullish(v.array(frameSchema), []) });
const monitorSchema = v.object({
  uri: v.string(),
  name: v.nullish(v.string()),
  tags: v.nullish(v.array(v.string())),
  rule: v.nullish(v.unknown()),
  config: embedded(v.object({ selections: v.nullish(v.array(selectionSchema)), regexp: v.nullish(v.unknown()) })),
  schedule: embedded(v.object({ type: v.string(), params: v.nullish(v.object({ interval: v.nullish(v.number()) })) })),
});

export function readDistill(monitors: readonly unknown[]): ImportItem[] {
  return importEach(monitors, monitorSchema, draftOf);
}

function draftOf({ uri, name, tags, rule, config, schedule }: v.InferOutput<typeof monitorSchema>): Draft {
  const frames = config?.selections?.flatMap((selection) => selection.frames) ?? [];
  const selectors = (side: 'includes' | 'excludes'): string[] =>
    frames
      .flatMap((frame) => (frame.index ? [] : frame[side]))
      .flatMap(({ type, expr }) => (type === 'css' ? expr : type === 'xpath' ? `xpath:${expr}` : []));
  const regexp = config?.regexp;
  return {
    url: uri,
    name,
    tags,
    only: selectors('includes'),
    exclude: selectors('excludes'),
    rendered: config?.selections?.some(({ dynamic }) => dynamic),
    intervalMs: (schedule?.params?.interval ?? 0) * SECOND,
    losses: [
      frames.some(({ index }) => index) && 'The regions inside a frame. Watch the frame’s own address.',
      frames.some(({ includes, excludes }) =>
        [...includes, ...excludes].some(({ type }) => !/^(?:css|xpath)$/.test(type)),
      ) && 'A region that is found by a script. Pick it again.',
      Boolean(v.is(v.object({ expr: v.string() }), regexp) ? regexp.expr : regexp) && 'Its regular expression.',
      Boolean(rule) && 'Its conditions.',
      schedule && schedule.type !== 'INTERVAL' && `Its ${schedule.type.toLowerCase()} schedule.`,
    ],
  };
}
