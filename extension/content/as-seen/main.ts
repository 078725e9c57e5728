import purifier from 'dompurify';
import { clonePage } from './clone-page.ts';

/** Unlike a page in the viewer, a copy keeps its own elements, attributes and links: its styles depend on them. */
function pageAsSeen(): string | undefined {
  if (!document.contentType.includes('html')) return undefined;
  const html = purifier.sanitize(clonePage().outerHTML, {
    WHOLE_DOCUMENT: true,
    SANITIZE_DOM: false,
    ADD_TAGS: ['base', 'iframe', 'link', 'meta', 'use'],
    ADD_ATTR: (name) => !/^on|^(?:srcdoc|http-equiv)$/.test(name),
    CUSTOM_ELEMENT_HANDLING: { tagNameCheck: () => true },
  });
  return (document.compatMode === 'CSS1Compat' ? '<!doctype html>' : '') + html;
}

Object.assign(globalThis, { sitewakeAsSeen: pageAsSeen });
