import { UNSEEN_KEY } from './fragments.ts';
import type { Job, Step } from './model.ts';
import { secretOf } from './sources.ts';

/** What a job could lose. */
export const SELF_HOSTED: RegExp = /self-hosted/i;

export interface Holdings {
  /** Other than the job's own token. */
  secrets: string[];
  /** The token's write scopes; missing where the repository's default applies. */
  writes: string[] | undefined;
  selfHosted: boolean;
}

export function secretsGivenTo({ node, scope }: Step): string[] {
  const sources = ['env', 'with', 'run'].flatMap((key) => scope.ofNode(node.get(key)));
  return [...new Set(sources.flatMap((source) => secretOf(source) ?? []))];
}

const known = new WeakMap<Job, Holdings>();

export function holdingsOf(job: Job): Holdings {
  const holdings = known.get(job) ?? findHoldings(job);
  known.set(job, holdings);
  return holdings;
}

function findHoldings({ permissions, steps, node }: Job): Holdings {
  const inherited = steps[0]?.scope.below('env').flatMap((source) => secretOf(source) ?? []) ?? [];
  const secrets = new Set([...inherited, ...steps.flatMap(secretsGivenTo)]);
  secrets.delete('GITHUB_TOKEN');
  const scopes = [...permissions.fields].flatMap(([scope, { text }]) =>
    text.toLowerCase() === 'write' ? [scope] : [],
  );
  return {
    secrets: [...secrets],
    writes: permissions.exists ? (permissions.text === 'write-all' ? ['everything'] : scopes) : undefined,
    selfHosted: node
      .get('runs-on')
      .scalars()
      .some(({ text }) => SELF_HOSTED.test(text)),
  };
}

export function isPrivileged({ secrets, writes, selfHosted }: Holdings): boolean {
  return secrets.length > 0 || writes?.length !== 0 || selfHosted;
}

function listed(names: readonly string[]): string {
  return names.length > 3 ? `${names.slice(0, 3).join(', ')} and ${names.length - 3} more` : names.join(', ');
}

/** A sentence for the end of a message: the damage. */
export function describeHoldings(job: Job): string {
  if (!job.node.get('runs-on').exists || job.workflow.root.get(UNSEEN_KEY).exists) return '';
  const { secrets, writes, selfHosted } = holdingsOf(job);
  const obtains = writes?.includes('id-token') && job.steps.some(({ agent }) => agent?.obtainsToken);
  const held = [
    secrets.length > 0 && `secrets (${listed(secrets)})`,
    writes
      ? writes.length > 0 && `write access (${listed(writes)})`
      : "a token with the repository's default permissions",
    obtains && "an app's token that can push, which the action obtains for itself",
    selfHosted && 'a self-hosted runner',
  ].filter(Boolean);
  return `The job "${job.id}" holds ${held.join('; ') || 'a read-only token'}.`;
}
