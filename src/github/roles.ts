import { orMissing } from './errors.ts';
import type { GitHubReader } from './reader.ts';

const ROLES = ['none', 'read', 'triage', 'write', 'maintain', 'admin'] as const;

export type Role = (typeof ROLES)[number];

const knownRoles = new WeakMap<GitHubReader, Map<string, Role>>();

const asRole = (name: string | undefined): Role | undefined => ROLES.find((role) => role === name);

export function isAtLeast(role: Role, needed: Role): boolean {
  return ROLES.indexOf(role) >= ROLES.indexOf(needed);
}

export function isBot(user: { login: string; type?: string } | null | undefined): boolean {
  return user?.type === 'Bot' || user?.login.endsWith('[bot]') === true;
}

/** A hint that saves look-ups. It proves nothing, and misses members who keep their membership private. */
export function looksLikeInsider(association: string | undefined): boolean {
  return ['OWNER', 'MEMBER', 'COLLABORATOR'].includes(association ?? '');
}

/**
 * What a person may really do in the repository, asked once for each login. `author_association` is no guide: it calls
 * every member of the organisation, and every collaborator who can only read, an insider.
 */
export async function roleOf(github: GitHubReader, login: string | undefined): Promise<Role> {
  if (!login || isBot({ login })) return 'none';
  const known = knownRoles.get(github) ?? new Map<string, Role>();
  knownRoles.set(github, known);
  const remembered = known.get(login.toLowerCase());
  if (remembered) return remembered;
  const answer = await orMissing(
    github.get('/repos/{owner}/{repo}/collaborators/{username}/permission', { username: login }),
  );
  // A custom role has a name of its own, and `permission` holds the role that it builds on.
  const role = asRole(answer?.role_name) ?? asRole(answer?.permission) ?? 'none';
  known.set(login.toLowerCase(), role);
  return role;
}
