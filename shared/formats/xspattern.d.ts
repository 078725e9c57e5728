// The package has these types, but its `exports` do not name them.
declare module 'xspattern' {
  export function compile(pattern: string, options?: { language: 'xsd' | 'xpath' }): (text: string) => boolean;
}
