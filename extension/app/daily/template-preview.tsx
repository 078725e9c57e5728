import './template.css';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { withTargetAdded } from '../../../shared/pluck/output/daily-html.ts';
import { headingOf } from '../../../shared/pluck/output/shown-stories.ts';
import type { PluckTarget } from '../../../shared/pluck/target.ts';
import { shorten } from '../../../shared/text/format.ts';
import { messageOf } from '../../../shared/trouble.ts';
import type { StoredTarget } from '../../storage/pluck/plucks.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { PageFrame } from '../../ui/page-frame.tsx';
import { TargetFailureNotice } from './failure-notice.tsx';
import { type FilledTemplate, fillTemplate, replaceTemplate } from './files.ts';
import type { DailyTemplate } from './settings.ts';

const PAUSE_MS = 150;

interface TemplatePreviewProps {
  readonly template: DailyTemplate;
  readonly plucks: readonly StoredTarget[];
}

function MissingTargets({
  template,
  targets,
  canAdd,
}: {
  template: DailyTemplate;
  targets: PluckTarget[];
  canAdd: boolean;
}): VNode {
  const names = shorten(targets.map(headingOf).join(', '), 120);
  const isOne = targets.length === 1;
  const add = (): unknown =>
    replaceTemplate({ text: targets.reduce(withTargetAdded, template.text) }, `Added ${names}.`);
  return (
    <p class="notice">
      {names} {isOne ? 'is' : 'are'} not in your template.{' '}
      {canAdd && <Button label={isOne ? 'Add it' : 'Add them'} onClick={add} />}
    </p>
  );
}

/** A faulty tag is named above the rest of the page. If the tags do not pair up, the last good page stays. */
export function TemplatePreview({ template, plucks }: TemplatePreviewProps): VNode {
  const [filled, setFilled] = useState<FilledTemplate>();
  const [fault, setFault] = useState('');
  useEffect(() => {
    async function fill(): Promise<void> {
      const faults: unknown[] = [];
      const note = (error: unknown): void => void faults.push(error);
      await fillTemplate(template, plucks, note).then(setFilled, note);
      setFault(faults.length > 0 ? messageOf(faults[0]) : '');
    }
    const timer = setTimeout(fill, filled ? PAUSE_MS : 0);
    return () => clearTimeout(timer);
  }, [template.text, template.file, plucks]);
  const missing = plucks.flatMap(({ target }) => (filled && !fault && !filled.shown.has(target.name) ? target : []));
  return (
    <div class="template-preview">
      <div class="notices">
        <Notice tone="bad" role="alert" text={fault} />
        {plucks.map((pluck) => (
          <TargetFailureNotice key={pluck.id} pluck={pluck} isNamed />
        ))}
        {missing.length > 0 && <MissingTargets template={template} targets={missing} canAdd={!!filled?.isMarkup} />}
      </div>
      {filled?.isMarkup ? (
        <PageFrame html={filled.text} url="about:blank" title="Your template" />
      ) : (
        <pre>{filled?.text}</pre>
      )}
    </div>
  );
}
