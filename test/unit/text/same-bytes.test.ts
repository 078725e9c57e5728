import fc from 'fast-check';
import { expect, test } from 'vitest';
import { areSameBytes } from '../../../shared/same-bytes.ts';

test('a copy is the same at any offset, and one other byte anywhere is not', () => {
  fc.assert(
    fc.property(fc.uint8Array({ minLength: 1, maxLength: 20 }), fc.nat(7), fc.nat(), (bytes, offset, place) => {
      const copy = Uint8Array.of(...new Uint8Array(offset), ...bytes).subarray(offset);
      expect([areSameBytes(bytes, copy), areSameBytes(bytes, copy.subarray(0, -1))]).toEqual([true, false]);
      copy[place % copy.length] ^= 1;
      expect(areSameBytes(bytes, copy)).toBe(false);
    }),
  );
});
