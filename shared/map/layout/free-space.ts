import { getOrCreate } from '../../get-or-create.ts';

export interface Disc {
  readonly x: number;
  readonly y: number;
  readonly radius: number;
}

const CELL = 8;

/** A plane that fills up with discs. */
export class FreeSpace {
  readonly #cells = new Map<number, Disc[]>();

  take(disc: Disc): void {
    for (const key of cellsUnder(disc)) getOrCreate(this.#cells, key, () => []).push(disc);
  }

  /** The first free disc of `radius` on the ray from `from` at `angle`, no nearer than `distance`. */
  firstAlong(from: Disc, angle: number, distance: number, radius: number): Disc {
    const [alongX, alongY] = [Math.cos(angle), Math.sin(angle)];
    for (let reach = distance; ; ) {
      const probe = { x: from.x + alongX * reach, y: from.y + alongY * reach, radius };
      let step = 0;
      for (const key of cellsUnder(probe)) {
        for (const other of this.#cells.get(key) ?? []) {
          const dx = other.x - probe.x;
          const dy = other.y - probe.y;
          const overlap = (other.radius + radius) ** 2 - dx * dx - dy * dy;
          if (overlap <= 0) continue;
          // How far the probe must move to clear this disc.
          const ahead = dx * alongX + dy * alongY;
          step = Math.max(step, ahead + Math.sqrt(ahead * ahead + overlap) + 0.01);
        }
      }
      if (step === 0) return probe;
      reach += step;
    }
  }
}

function cellsUnder({ x, y, radius }: Disc): number[] {
  const keys: number[] = [];
  for (let row = Math.floor((y - radius) / CELL); row * CELL <= y + radius; row++) {
    for (let column = Math.floor((x - radius) / CELL); column * CELL <= x + radius; column++) {
      keys.push(row * 16_384 + column);
    }
  }
  return keys;
}
