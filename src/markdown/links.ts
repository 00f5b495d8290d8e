import { unescape as percentDecode } from 'node:querystring';
import { serverOf, type TextPolicy } from './policy.ts';

/** No user or password. The origin is then compared as text, which settles the scheme and the port. */
const PLAIN_URL = /^(https?:\/\/[a-z0-9.:-]+)(\/[^?#]*)?(\?[^#]*)?(?:#.*)?$/i;
/** Characters on which URL parsers disagree, or that end a link. */
const AMBIGUOUS = /[\s\\`<>"\p{C}\p{Default_Ignorable_Code_Point}]/u;
const DOT_SEGMENT = /\/(?:\.|%2e){1,2}(?:\/|$)/i;

/** Web addresses and paths tell the reader something; `data:`, `javascript:` and `#section` do not. */
export const READABLE_ADDRESS = /^(?:https?:|[^#:][^:]*$)/i;

/** GitHub notes a link to one of these on its timeline, or embeds it. */
const REFERENCE_OR_MEDIA = /^\/[^/]+\/[^/]+\/(?:issues|pulls?|discussions|commits?|assets)\/.|^\/user-attachments\//i;
const ISSUE_PAGE = /^\/(?:issues|pull|discussions)\/(\d+)(?:\/files)?$/;
const FIXED_PAGE =
  /^(?:|\/(?:issues|issues\/new(?:\/choose)?|pulls|discussions|labels|tags|security(?:\/policy)?|releases(?:\/.*)?|actions(?:\/runs\/\d+)?))$/;
const AT_REVISION = /^\/(?:blob|tree|blame|commit)\/([\w.-]+)(?:\/|$)/;
/** Hashes and pull-request refs resolve to a fork's commits too; a branch or tag name does not. */
const MAY_BE_A_FORK = /^(?:(?:.*-g)?[0-9a-f]{4,}|refs|pull|.*\.(?:patch|diff)|.*\.\..*)$/i;

/** The policy, with the addresses that a comment's own links vouch for. */
export interface LinkPolicy extends TextPolicy {
  ownUrls?: ReadonlySet<string>;
  /** The text of its own charts, which alone are drawn. */
  ownDiagrams?: ReadonlySet<string>;
  /** Suggested changes that one of our own parts offers. */
  ownSuggestions?: ReadonlySet<string>;
}

export function isOwnCommit(hash: string, policy: TextPolicy): boolean {
  return hash.length >= 7 && (policy.commits?.some((commit) => commit.startsWith(hash.toLowerCase())) ?? false);
}

function isOwnPage(page: string, policy: TextPolicy): boolean {
  const issue = ISSUE_PAGE.exec(page)?.[1];
  if (issue) return policy.issues?.includes(Number(issue)) ?? false;
  const revision = AT_REVISION.exec(page)?.[1];
  if (revision) return !MAY_BE_A_FORK.test(revision) || isOwnCommit(revision, policy);
  return FIXED_PAGE.test(page);
}

function isInRepository(path: string, query: string, policy: TextPolicy): boolean {
  const root = `/${policy.repository}/`.toLowerCase();
  if (!policy.repository || !`${path}/`.toLowerCase().startsWith(root) || /%2f|%5c/i.test(path)) return false;
  return ['', '?plain=1'].includes(query) && isOwnPage(path.slice(root.length - 1).replace(/\/$/, ''), policy);
}

export function isAllowedLink(url: string, policy: LinkPolicy): boolean {
  if (policy.ownUrls?.has(url)) return true;
  const [, written, path = '', query = ''] = PLAIN_URL.exec(url) ?? [];
  if (written === undefined || AMBIGUOUS.test(url) || DOT_SEGMENT.test(path)) return false;
  const origin = written.toLowerCase();
  const server = serverOf(policy);
  if (origin === server && isInRepository(path, query, policy)) return true;
  if (origin.replace('//www.', '//') === server && REFERENCE_OR_MEDIA.test(percentDecode(path))) return false;
  return policy.allowedHosts?.some((host) => origin === `https://${host.toLowerCase()}`) ?? false;
}

export function isIssueLink(url: string): boolean {
  return /\/(?:issues|pull)\/\d/.test(url);
}
