import { builtin } from '../../text/builtins.ts';

/** Patterns go straight to machine code, and hot functions get through the optimiser's queue sooner. */
const QUICK_COMPILING = '--regexp-tier-up-ticks=0 --max-inlined-bytecode-size-cumulative=0 --no-turbo-loop-peeling';

/**
 * Syntax trees are large and short-lived. So the young generation takes its full size at once, and the old one does not
 * grow to four times what is in use, as it would by default.
 */
const HEAP = '--semi-space-growth-factor=16 --heap-growing-percent=50';

/** By V8's major version, since it complains on stderr of a flag that it has dropped. */
const FLAGS: Record<string, string | undefined> = {
  11: `${QUICK_COMPILING} --interrupt-budget=500000`,
  12: QUICK_COMPILING,
  13: QUICK_COMPILING,
};

/**
 * V8's defaults suit a server that runs for days, and a scan is over before they pay. These flags only steer later
 * compilations. Stored bytecode counts only under the flags that it was made with.
 */
export function tuneForShortRuns(): void {
  const flags = FLAGS[Number.parseInt(process.versions.v8, 10)];
  if (!flags) return;
  // Node's own modules lose their stored bytecode once a flag changes, and output to a pipe or a terminal needs this one.
  builtin('node:net');
  builtin('node:v8').setFlagsFromString(`${flags} ${HEAP}`);
}
