// The same steps as expressions/decimals.py, because the last bit of `**` differs from browser to browser.

const BITS = 160n;
const ONE = 1n << BITS;

/** @param {bigint} fixed */
function logarithm(fixed) {
  let term = ((fixed - ONE) << BITS) / (fixed + ONE);
  const square = (term * term) >> BITS;
  let total = 0n;
  for (let odd = 1n; term; odd += 2n) {
    total += term / odd;
    term = (term * square) >> BITS;
  }
  return 2n * total;
}

const LOG_2 = logarithm(2n * ONE);

/**
 * A whole number, and how often to halve it.
 * @param {number} number
 */
function asRatio(number) {
  let [top, halvings] = [number, 0n];
  while (!Number.isInteger(top)) [top, halvings] = [top * 2, halvings + 1n];
  return [BigInt(top), halvings];
}

/** @type {(base: number, exponent: number) => number} */
export function positivePower(base, exponent) {
  const [top, halvings] = asRatio(base);
  const size = BigInt(top.toString(2).length - 1);
  const [times, shift] = asRatio(exponent);
  const product = ((logarithm((top << BITS) >> size) + (size - halvings) * LOG_2) * times) >> shift;
  const rest = ((product % LOG_2) + LOG_2) % LOG_2;
  const twos = (product - rest) / LOG_2;
  if (twos < -1000n || twos >= 64n) return twos < 0n ? 0 : Infinity;
  let total = 0n;
  for (let term = ONE, count = 1n; term; count++) {
    total += term;
    term = ((term * rest) >> BITS) / count;
  }
  const mantissa = Number(total) / Number(ONE);
  return twos < 0n ? mantissa / Number(1n << -twos) : mantissa * Number(1n << twos);
}
