// The two clocks. A sale's state must not depend on this device's.

import { signal } from "@preact/signals";

/** This device's time, moving twice a second. */
export const tick = signal(Date.now());
setInterval(() => (tick.value = Date.now()), 500);

let offsetMs = 0;

/** From a `Date` header, which is cut to the second. */
export function setServiceTime(time: number): void {
  const measured = time + 500 - Date.now();
  if (Math.abs(measured - offsetMs) > 1000) offsetMs = measured;
}

export const serviceNow = (): number => tick.value + offsetMs;

export const hasPassed = (time: string | null): boolean => time !== null && Date.parse(time) <= serviceNow();
