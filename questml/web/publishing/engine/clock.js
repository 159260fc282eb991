/** @typedef {[seconds: number, time: string, weekday: number]} Moment */
/** @typedef {() => Moment} Clock */

/** @type {(secondsPlayed: number) => Clock} */
export function runningClock(secondsPlayed) {
  const started = performance.now();
  return () => {
    const now = new Date();
    const seconds = secondsPlayed + Math.floor((performance.now() - started) / 1000);
    return [seconds, now.toTimeString().slice(0, 8), (now.getDay() + 6) % 7];
  };
}
