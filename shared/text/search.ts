/** A test for texts that hold every word of `query`, in any letter case. */
export function allWordsMatcher(query: string): (...texts: string[]) => boolean {
  const words = query.toLowerCase().split(/\s+/);
  return (...texts) => {
    const all = texts.join(' ').toLowerCase();
    return words.every((word) => all.includes(word));
  };
}
