import type { VNode } from 'preact';
import { jobService } from '../../../messages/services.ts';

interface CopyLinkProps {
  readonly id: string;
  /** A file, from the copy's folder. Without one, the title is plain text. */
  readonly path?: string;
  readonly title: string;
  readonly detail: string;
}

/** Opens one page of a job's copy. It is a button, since only the host knows the address. */
export function CopyLink({ id, path, title, detail }: CopyLinkProps): VNode {
  return (
    <div class="row copy-link">
      {path ? (
        <button type="button" class="bare" onClick={() => jobService.open({ id, path })}>
          {title}
        </button>
      ) : (
        <span>{title}</span>
      )}
      <span class="hint clipped" title={detail}>
        {detail}
      </span>
    </div>
  );
}
