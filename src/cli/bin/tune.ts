import { setFlagsFromString } from 'node:v8';

/** A later V8 may drop a flag, and would then complain on stderr. */
const NEWEST_CHECKED_V8 = 13;

/**
 * V8's defaults suit a server that runs for days, and a scan is over before they pay. Patterns go straight to machine
 * code, and less inlining gets hot functions through the optimiser's queue sooner. Both flags only steer later compilations.
 * Stored bytecode counts only under the flags that it was made with.
 */
export function tuneForShortRuns(): void {
  if (Number.parseInt(process.versions.v8, 10) > NEWEST_CHECKED_V8) return;
  setFlagsFromString('--regexp-tier-up-ticks=0 --max-inlined-bytecode-size-cumulative=120');
}
