/** @typedef {[low: number, high: number, result: number]} Roll */

const SPAN = 1n << 64n;

/** SplitMix64, as in engine/dice.py. A die first shows what one of its size showed in `earlier`, if any is left. */
export class Dice {
  /**
   * @param {bigint} seed
   * @param {Roll[]} earlier
   */
  constructor(seed, earlier = []) {
    this.state = BigInt.asUintN(64, seed);
    this.earlier = [...earlier];
  }

  /** @type {(low: number, high: number) => number} */
  roll(low, high) {
    const at = this.earlier.findIndex((roll) => roll[0] === low && roll[1] === high);
    if (at >= 0) return this.earlier.splice(at, 1)[0][2];
    const faces = BigInt(high) - BigInt(low) + 1n;
    for (;;) {
      this.state = (this.state + 0x9e3779b97f4a7c15n) % SPAN;
      let draw = ((this.state ^ (this.state >> 30n)) * 0xbf58476d1ce4e5b9n) % SPAN;
      draw = ((draw ^ (draw >> 27n)) * 0x94d049bb133111ebn) % SPAN;
      draw ^= draw >> 31n;
      const face = draw % faces;
      if (draw - face + faces <= SPAN) return Number(BigInt(low) + face);
    }
  }
}

export const freshSeed = () => crypto.getRandomValues(new BigUint64Array(1))[0];
