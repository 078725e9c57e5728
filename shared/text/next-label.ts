const NEXT_WORDS =
  /^[^\p{L}\p{N}]*(?:next(?: (?:page|part|chapter))?|older(?: \w+)?|weiter|nächste(?: seite)?|ältere beiträge|(?:page )?suivante?|siguiente|successiva|próxima|volgende|nästa|następna|далее|次へ|次のページへ?|下一页|다음(?: 페이지)?)[^\p{L}\p{N}]*$/iu;

/** Whether a link's words say that it leads to the next page, as "« Older posts" does. */
export function isNextLabel(label: string): boolean {
  return NEXT_WORDS.test(label);
}
