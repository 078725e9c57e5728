import * as v from 'valibot';
import { SECOND } from '../../text/duration.ts';
import { type ForeignWatch, type ImportItem, importEach } from './convert.ts';
import { droppedSettings, isFilled, type KeyTable } from './dropped-settings.ts';

/** Distill holds JSON in strings. */
function embedded<Value>(schema: v.GenericSchema<unknown, Value>): v.GenericSchema<unknown, Value | null | undefined> {
  return v.nullish(v.union([v.pipe(v.string(), v.parseJson(), schema), schema]));
}

const fields = v.nullish(v.array(v.object({ name: v.string() })), []);
const regions = v.nullish(v.array(v.looseObject({ type: v.string(), expr: v.string(), fields })), []);
const frameSchema = v.looseObject({ index: v.nullish(v.number()), includes: regions, excludes: regions });
const selectionSchema = v.looseObject({ dynamic: v.nullish(v.boolean()), frames: v.nullish(v.array(frameSchema), []) });
const scheduleSchema = v.object({ type: v.string(), params: v.nullish(v.object({ interval: v.nullish(v.number()) })) });
const monitorSchema = v.looseObject({
  uri: v.string(),
  name: v.nullish(v.string()),
  tags: v.nullish(v.array(v.string())),
  config: embedded(v.looseObject({ selections: v.nullish(v.array(selectionSchema)) })),
  schedule: v.optional(
    v.union([
      v.pipe(
        v.string(),
        v.regex(/^"?never"?$/i),
        v.transform(() => ({ type: 'NEVER', params: undefined })),
      ),
      embedded(scheduleSchema),
    ]),
  ),
});

const PAUSED = 45;
const MONITOR_KEYS: KeyTable = {
  handled: [
    ...Object.keys(monitorSchema.entries),
    ...['state', 'content_type', 'id', 'user_id', 'client_id', 'ts', 'ts_mod', 'ts_data', 'ts_view', 'text', 'err'],
  ],
  descriptions: { rule: 'Its conditions.', actions: 'Its actions, such as mail and webhooks.' },
};
/** Of the config and everything in it. */
const CONFIG_KEYS: KeyTable = {
  handled: ['selections', 'regexp', 'dynamic', 'frames', 'index', 'includes', 'excludes', 'type', 'expr', 'fields'],
  // Distill uses styles to show its copy.
  minor: ['delay', 'timeout', 'viewport', 'includeStyle', 'ignoreEmptyText', 'uri', 'title'],
  defaults: { dataAttr: 'text', ignoreEmptyText: true },
  descriptions: { dataAttr: 'Comparing the source. Sitewake compares what a reader sees.' },
};

export function readDistill(monitors: readonly unknown[]): ImportItem[] {
  return importEach(monitors, monitorSchema, toForeignWatch);
}

function toForeignWatch(monitor: v.InferOutput<typeof monitorSchema>): ForeignWatch {
  const { uri, name, tags, state, config, schedule } = monitor;
  const selections = config?.selections ?? [];
  const frames = selections.flatMap((selection) => selection.frames);
  const allRegions = frames.flatMap(({ includes, excludes }) => [...includes, ...excludes]);
  const timing = schedule?.type.toLowerCase() ?? 'interval';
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
    rendered: selections.some(({ dynamic }) => dynamic),
    paused: Number(state) >= PAUSED || timing === 'never',
    intervalMs: (schedule?.params?.interval ?? 0) * SECOND,
    losses: [
      frames.some(({ index }) => index) && 'The regions inside a frame. Watch the frame’s own address.',
      allRegions.some(({ type }) => !/^(?:css|xpath)$/.test(type)) &&
        'A region that is found by a script. Pick it again.',
      allRegions.some((region) => region.fields.some((field) => field.name !== 'text')) && 'Watching an attribute.',
      isFilled(v.is(v.object({ expr: v.string() }), regexp) ? regexp.expr : regexp) && 'Its regular expression.',
      !['interval', 'never'].includes(timing) && `Its ${timing} schedule.`,
      ...droppedSettings(monitor, MONITOR_KEYS),
      ...[config, ...selections, ...frames, ...allRegions].flatMap((each) => droppedSettings(each, CONFIG_KEYS)),
    ],
  };
}
