import { withAddress } from './annotations.ts';
import type { PageContent } from './content.ts';

/** A copy of the content in which links and images are compared by other addresses. They are still shown as written. */
export function withAddresses<Content extends PageContent>(
  content: Content,
  replace: (address: string, isImage: boolean) => string,
): Content {
  const allPassages = content.allPassages.map((passage) => {
    if (passage.index < 0 || passage.annotations.length === 0) return passage;
    const annotations = passage.annotations.map((each) =>
      each.target ? withAddress(each, replace(each.target.address, each.kind === 'image')) : each,
    );
    const isSame = annotations.every((each, index) => each === passage.annotations[index]);
    return isSame ? passage : passage.withAnnotations(annotations);
  });
  return { ...content, allPassages, passages: content.passages.map((each) => allPassages[each.block.index] ?? each) };
}
