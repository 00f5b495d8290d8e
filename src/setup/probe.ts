/** @limit Requests of `probe` to one address | The probe fails, and no model runs. */
const ATTEMPTS = 12;
/** @limit The wait for one answer in `probe` | The address counts as refused. */
const TIMEOUT_MS = 10_000;

export interface Probe {
  /** Outside every policy. */
  blocked: readonly string[];
  /** Inside the policy, so that a dead network is not taken for a block. */
  reachable: string;
  pause(): Promise<unknown>;
}

export type ProbeResult = { state: 'holds' } | { state: 'open' | 'dead'; url: string };

/** A firewall that ends TLS itself refuses with a proxy's status instead of a failed connection. */
const isRefusal = (status: number): boolean => [400, 403, 407].includes(status) || status >= 500;

async function answers(url: string): Promise<boolean> {
  const request = { redirect: 'manual', signal: AbortSignal.timeout(TIMEOUT_MS) } as const;
  const response = await fetch(url, request).catch(() => undefined);
  await response?.body?.cancel().catch(() => undefined);
  return response !== undefined && !isRefusal(response.status);
}

/** A policy can take a moment to load, and one failed request can be chance. */
async function settles(holds: () => Promise<boolean>, inARow: number, { pause }: Probe): Promise<boolean> {
  let streak = 0;
  for (let attempt = 1; attempt <= ATTEMPTS; attempt += 1) {
    streak = (await holds()) ? streak + 1 : 0;
    if (streak === inARow) return true;
    if (attempt < ATTEMPTS) await pause();
  }
  return false;
}

/** Shows that a network block holds, with the client that a model's requests would use. */
export async function probeNetwork(probe: Probe): Promise<ProbeResult> {
  for (const url of probe.blocked) {
    if (!(await settles(async () => !(await answers(url)), 2, probe))) return { state: 'open', url };
  }
  const url = probe.reachable;
  return (await settles(() => answers(url), 1, probe)) ? { state: 'holds' } : { state: 'dead', url };
}
