import type { Role } from '../../../src/github/roles.ts';

export const BOT = 'github-actions[bot]';

export type Scope =
  | 'actions'
  | 'administration'
  | 'contents'
  | 'discussions'
  | 'issues'
  | 'pull-requests'
  | 'secrets'
  | 'security-events'
  | 'statuses'
  | 'variables';
export type Permissions = Partial<Record<Scope, 'read' | 'write'>>;

/** Stands still until a test moves it. */
export class Clock {
  time = Date.parse('2027-03-01T12:00:00Z');

  advance({ days = 0, hours = 0, minutes = 0, seconds = 0 }) {
    this.time += (((days * 24 + hours) * 60 + minutes) * 60 + seconds) * 1000;
  }

  /** The present as GitHub writes it, in whole seconds. */
  stamp() {
    return new Date(this.time).toISOString().replace(/\.\d+Z$/, 'Z');
  }
}

export class Repo {
  visibility: 'public' | 'private' | 'internal' = 'public';
  defaultBranch = 'main';
  /** Names that it had before, which redirect to it. */
  readonly formerNames: string[] = [];
  /** By login. Anybody else can read a public repository. */
  readonly roles: Record<string, Role> = { maintainer: 'admin' };
  /** Issues, pull requests and discussions share one sequence of numbers. */
  lastNumber = 0;
  lastId = 1000;
  readonly name: string;
  readonly clock: Clock;
  readonly serverUrl: string;

  constructor(name: string, clock: Clock, serverUrl: string) {
    this.name = name;
    this.clock = clock;
    this.serverUrl = serverUrl;
  }

  get apiUrl() {
    return `${this.serverUrl}/repos/${this.name}`;
  }

  get htmlUrl() {
    return `https://github.com/${this.name}`;
  }
}

/** State that one resource keeps for each repository. */
export function perRepo<T>(create: () => T) {
  const states = new WeakMap<Repo, T>();
  return (repo: Repo) => {
    if (!states.has(repo)) states.set(repo, create());
    return states.get(repo) as T;
  };
}

export function user(login: string) {
  const id = [...login].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 99_999_989, 7);
  return { login, id, type: login.endsWith('[bot]') ? 'Bot' : 'User' };
}

export type User = ReturnType<typeof user>;

export const same = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();
