import { sameName } from '../github/issues.ts';

const PLAIN_COMMANDS = ['again', 'not-duplicate', 'waiting', 'mute', 'unmute'] as const;

export type Command =
  { name: (typeof PLAIN_COMMANDS)[number] } | { name: 'duplicate'; original: number } | { name: 'ask' };

type Body = string | null | undefined;

/** People copy a command from the guide with its backticks, or set it in bold. */
const ADDRESS = /^[ \t`*_"']*\/assistant(?![\w/-])[:,]?[ \t]*/i;
const OPT_OUT = /^opt[ -]?out(?![a-z\d])/i;
/** What may stand beside a command and changes nothing. Other words might, as in "mute tomorrow". */
const PADDING = /^[`*_"'.,:!]*(?:(?:please|pls|thanks|bitte|danke)[`*_"'.,:!]*)?$/i;
const REFERENCE = /^(?:(?:([\w.-]+\/[\w.-]+)?#)?|(https?:\/\/\S+\/issues\/))([1-9]\d{0,8})(?:#issuecomment-\d+)?(.*)$/;

const linesOf = (body: Body): string[] => (body ?? '').trim().split(/\r\n?|\n/);
const isPadding = (words: readonly string[]): boolean => words.every((word) => PADDING.test(word));

/** What a line says to the assistant, if it speaks to it. */
function orderIn(line = ''): string | undefined {
  const address = ADDRESS.exec(line);
  return address ? line.slice(address[0].length) : undefined;
}

/** The comment's first line is meant as a command, whether or not it is one. */
export function addressesAssistant(body: Body): boolean {
  return orderIn(linesOf(body)[0]) !== undefined;
}

/** The one issue that these words name, if it is in the same repository as the issue at `url`. */
function originalIn(words: string, url: string): number | undefined {
  const [reference = '', ...rest] = words
    .toLowerCase()
    .replace(/^:?\s*(?:of\s+)?/, '')
    .split(/\s+/);
  const [, repository, address, number, end = ''] = REFERENCE.exec(reference) ?? [];
  const home = url.toLowerCase().replace(/\d+$/, '');
  const isHere = repository ? home.endsWith(`/${repository}/issues/`) : !address || address === home;
  return number && isHere && isPadding([end, ...rest]) ? Number(number) : undefined;
}

/** A command, and what its comment says besides. */
export type Order = Command & { remark: string };

function parseOrder(body: Body, url: string): Order | undefined {
  const [line, ...laterLines] = linesOf(body);
  const [, written = '', after = ''] = /^([\w-]*)(.*)$/s.exec(orderIn(line) ?? '') ?? [];
  const name = written.toLowerCase();
  const words = after.trim().split(/\s+/);
  const remark = laterLines.join('\n').trim();
  // As in "`/assistant ask` answers questions", where the command is only named.
  if (after.startsWith('`') && !isPadding(words)) return undefined;
  if (name === 'ask') return isPadding(words) && remark === '' ? undefined : { name, remark: '' };
  if (name === 'duplicate') {
    const original = originalIn(after, url);
    return original ? { name, original, remark } : undefined;
  }
  const plain = PLAIN_COMMANDS.find((known) => known === name);
  if (plain && isPadding(words)) return { name: plain, remark };
  // No reason that follows can make this one mean the opposite.
  return name === 'not-duplicate' ? { name, remark: `${after}\n${remark}`.trim() } : undefined;
}

/**
 * The command on the first line of a comment on the issue at `url`. One that is mistyped, or not its author's to give, is
 * an ordinary comment.
 */
export function commandIn(
  body: Body,
  url: string,
  author: { isMaintainer: boolean; isReporter: boolean },
): Order | undefined {
  const order = parseOrder(body, url);
  const isForReporters = order?.name === 'again' || order?.name === 'not-duplicate';
  return author.isMaintainer || (author.isReporter && isForReporters) ? order : undefined;
}

/**
 * Anyone may ask this, at the start of any line and whatever follows, since a text that was sent cannot be taken back.
 * It is no command: the rest of the comment still counts as an answer or an objection.
 */
export function asksToOptOut(body: Body): boolean {
  return linesOf(body).some((line) => OPT_OUT.test(orderIn(line) ?? ''));
}

interface Post {
  body?: string | null;
  user: { login: string } | null;
}

/** Whether a post's author has asked, in one of these comments, to keep the model away. */
export function hasOptedOut(comments: readonly Post[], post: Post | undefined): boolean {
  return comments.some(({ body, user }) => user && sameName(post?.user?.login, user.login) && asksToOptOut(body));
}
